import { expect, test } from 'vitest';
import { carriesOf } from '../../../../layers/vision/objects/carries.ts';
import { Roster } from '../../../../layers/vision/objects/roster.ts';
import { boxAt, RED, tableWith } from '../paint.ts';
import { filmOf, sighted } from './made-film.ts';

const [FROM, TO] = [boxAt(60, 60, 24), boxAt(90, 60, 24)];
const film = filmOf(tableWith([FROM, RED]), tableWith(), tableWith([TO, RED]));

async function carryOf(valleys, more = {}) {
  const left = await sighted(film, 'left', FROM, 1);
  const arrived = await sighted(film, 'arrived', TO, 2, { lastOld: 8, ...more });
  return carriesOf(film, [], valleys, [{ left, arrived, score: 0.9 }], new Roster(film))[0];
}

test('one stop of the hand near both ends is the pick, and the placing comes later', async () => {
  const { from, to } = await carryOf([{ time: 1, grip: [80, 72] }]);

  expect([from.until, to.from]).toEqual([1, 1.5]);
});

test('a move with a poor end that no fingers came to is not certain, however well it was tracked', async () => {
  expect((await carryOf([])).certainty).toBe(0.9);
  expect((await carryOf([], { score: 0.3 })).certainty).toBe(0.5);
});
