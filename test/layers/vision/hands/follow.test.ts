import { expect, test } from 'vitest';
import { lookForHands } from '../../../../layers/vision/hands/follow.ts';
import { boxAt, handIn, tableWith } from '../paint.ts';

const SKIN = [150, 90, 60];

test('a hand that lies idle is not read again until it has crept from where it was read', async () => {
  const [idle, busy] = [handIn(boxAt(20, 20, 50)), handIn(boxAt(140, 20, 50))];
  const read = [];
  const finder = {
    search: async () => [idle, busy],
    follow: async (_, previous, known) => (read.push(previous), [...known, ...previous]),
  };
  const pictureWith = (idleShift, busyShift) =>
    tableWith([boxAt(20 + idleShift, 20, 50), SKIN], [boxAt(140 + busyShift, 20, 50), SKIN]);

  let look = await lookForHands(finder, 0, pictureWith(0, 0));
  look = await lookForHands(finder, 0.2, pictureWith(0, 10), look);
  await lookForHands(finder, 0.4, pictureWith(8, 10), look);

  expect(read).toEqual([[], [busy], [idle]]);
});
