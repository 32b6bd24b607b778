import { expect, test } from 'vitest';
import { RestWatcher } from '../../../../layers/vision/footage/rest-watcher.ts';
import { agreement } from '../../../../layers/vision/mask.ts';
import { boxAt, rectangle, tableWith } from '../paint.ts';

const [RED, SKIN] = [
  [200, 40, 40],
  [150, 90, 60],
];
const block = (left) => [boxAt(left, 90, 20), RED];
const arm = (left, bottom) => [boxAt(left, 0, 24, bottom), SKIN];

/** Shows each picture for its number of seconds, at ten frames a second. */
function settledIn(...shots) {
  const frames = shots.flatMap(([seconds, picture]) => Array(Math.round(10 * seconds)).fill(picture));
  const watcher = new RestWatcher(frames[0]);
  const settled = frames.flatMap((picture, index) => watcher.next(picture, index / 10, []).settled);
  return { settled, atTheEnd: watcher.finish() };
}

test('the places that a block left and reached both settle, although the arm never leaves the picture', () => {
  const { settled } = settledIn(
    [0.5, tableWith(block(40))],
    [0.3, tableWith(block(40), arm(38, 95))],
    [0.3, tableWith(block(160), arm(158, 95))],
    [1, tableWith(block(160), arm(100, 40))],
  );

  expect(settled).toHaveLength(2);
  expect(agreement(settled[0].mask, rectangle(40, 90, 20))).toBeGreaterThan(0.95);
  expect(agreement(settled[1].mask, rectangle(160, 90, 20))).toBeGreaterThan(0.95);
  expect(settled.map(({ alone }) => alone)).toEqual([true, true]);
});

test('an arm that pauses for two seconds and leaves changes nothing', () => {
  const table = tableWith(block(40));
  expect(settledIn([0.5, table], [2, tableWith(block(40), arm(38, 100))], [1, table])).toEqual({
    settled: [],
    atTheEnd: [],
  });
});

test('what is still in the hand when the video ends is reported as not alone', () => {
  const { settled, atTheEnd } = settledIn([0.5, tableWith()], [0.5, tableWith(block(160), arm(158, 95))]);

  expect(settled).toEqual([]);
  expect(atTheEnd).toMatchObject([{ alone: false, mask: { box: { bottom: 110 } } }]);
});
