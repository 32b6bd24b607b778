import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestSequence, clash } from '../../../../layers/vision/objects/choose.ts';
import { rectangle } from '../paint.ts';

const seen = (kind, x, frame, hiddenFor = 4) => ({
  kind,
  mask: rectangle(x, 50, 20),
  lastOld: frame,
  firstNew: frame + hiddenFor,
});

test('twins are paired in the order that explains both moves, not by the single best match', () => {
  const [left1, arrived1] = [seen('left', 0, 10), seen('arrived', 100, 20, 20)];
  const [left2, arrived2] = [seen('left', 200, 30), seen('arrived', 300, 45)];
  const moves = [
    { left: left1, arrived: arrived1, score: 0.8 },
    { left: left2, arrived: arrived2, score: 0.8 },
  ];

  expect(bestSequence([{ left: left2, arrived: arrived1, score: 1 }, ...moves.toReversed()])).toEqual(moves);
});

test('a shadow that comes and goes with its object makes no second move', () => {
  const object = { left: seen('left', 0, 10), arrived: seen('arrived', 100, 12), score: 0.9 };
  const shadow = { left: seen('left', 21, 10), arrived: seen('arrived', 121, 12), score: 0.6 };

  expect(bestSequence([shadow, object])).toEqual([object]);
});

test('of a few guesses, it finds as good a set as trying every set does', () => {
  const guess = fc
    .tuple(fc.nat(5), fc.nat(5), fc.nat(60), fc.integer({ min: 3, max: 15 }), fc.integer({ min: 37, max: 100 }))
    .map(([from, to, frame, frames, score]) => ({
      left: seen('left', 40 * from, frame),
      arrived: seen('arrived', 40 * to, frame + frames),
      score: score / 100,
    }));
  const worth = (moves) => moves.reduce((total, { score }) => total + score - 0.36, 0);
  const isSound = (moves) => moves.every((a, index) => moves.slice(index + 1).every((b) => !clash(a, b)));
  const isBest = (guesses) => {
    const sets = guesses.reduce((sets, move) => sets.flatMap((set) => [set, [...set, move]]), [[]]);
    const chosen = bestSequence(guesses);
    expect(isSound(chosen)).toBe(true);
    expect(worth(chosen)).toBeCloseTo(Math.max(...sets.filter(isSound).map(worth)));
  };
  fc.assert(fc.property(fc.array(guess, { maxLength: 6 }), isBest), { seed: 1 });
});
