import { expect, test } from 'vitest';
import { Film } from '../../../../layers/vision/footage/film.ts';
import { rectangle } from '../paint.ts';

test("a shot keeps the video's frame numbers, and takes no time, hand or change from beyond its cuts", () => {
  const hands = [{ landmarks: [], score: 1 }];
  const moments = [{}, {}, { hands }, { cut: true }, {}].map((moment, frame) => ({ ...moment, time: frame / 10 }));
  const changes = [2, 4].map((frame) => ({ frame, mask: rectangle(4 * frame, 0, 8) }));

  const [first, second] = new Film({ canvas: { width: 32, height: 32 }, moments, changes }, {}).shots();

  expect(first).toMatchObject({ firstFrame: 0, lastFrame: 2, changes: [{ frame: 2 }] });
  expect(second).toMatchObject({ firstFrame: 3, lastFrame: 4, changes: [{ frame: 4 }] });
  expect([first.shifted(1, 5), second.shifted(4, -5)]).toEqual([2, 3]);
  expect([first.handsAt(1), second.handsAt(3)]).toEqual([hands, []]);
});
