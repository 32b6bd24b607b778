import { expect, test } from 'vitest';
import { clutterOf } from '../../../../layers/vision/footage/clutter.ts';
import { Film } from '../../../../layers/vision/footage/film.ts';
import { withoutPhantoms } from '../../../../layers/vision/footage/phantoms.ts';
import { runsOf } from '../../../../layers/vision/mask.ts';
import { bracketsOf } from '../../../../layers/vision/objects/clear-frames.ts';
import { boxAt, handIn, rectangle } from '../paint.ts';

const canvas = { width: 480, height: 270 };
const PLACE = boxAt(90, 90, 45);
const mask = rectangle(90, 90, 45);

/** Ten seconds in which a place settles in two frames. */
function footageOf(frames, momentAt = () => ({})) {
  const moments = Array.from({ length: 100 }, (_, frame) => ({
    time: frame / 10,
    clutter: clutterOf([], canvas),
    ...momentAt(frame),
  }));
  return { canvas, moments, changes: frames.map((frame) => ({ frame, mask, alone: true })) };
}

test('what is undone within a moment counts as an arm, and the frames on either side of it are compared', () => {
  const film = new Film(footageOf([30, 42]), {});

  expect([29, 35, 43].map((frame) => film.clutterIn(frame, PLACE))).toEqual([0, 1, 0]);
  expect(bracketsOf(film)).toMatchObject([
    { before: 29, after: 43 },
    { before: 29, after: 43 },
  ]);
});

test('what lies for seconds is a thing, unless a hand is in it', () => {
  const withHand = footageOf([30, 80], (frame) => (frame === 30 ? { hands: [handIn(PLACE)] } : {}));

  expect(new Film(footageOf([30, 80]), {}).clutterIn(50, PLACE)).toBe(0);
  expect(new Film(withHand, {}).clutterIn(50, PLACE)).toBe(1);
});

test('an unsure hand is dropped if nothing stirs there, and kept if it is about to move', () => {
  const handsLeft = (score, stirsAt) => {
    const footage = footageOf([], (frame) => ({
      hands: [handIn(PLACE, score)],
      clutter: clutterOf(frame === stirsAt ? runsOf(mask) : [], canvas),
    }));
    return withoutPhantoms(footage).moments[0].hands.length;
  };

  expect([handsLeft(0.6), handsLeft(0.6, 15), handsLeft(0.95)]).toEqual([0, 1, 1]);
});
