import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Clock } from '../../../../layers/vision/video/clock.ts';

const timesOf = (stamps) => {
  const clock = new Clock();
  return stamps.map((stamp) => clock.advance(stamp, 0.5));
};

test('times start at zero and rise, whatever the timestamps', () => {
  const stamp = fc.option(
    fc.integer({ min: -5000, max: 5000 }).map((ms) => ms / 1000),
    { nil: undefined },
  );
  fc.assert(
    fc.property(fc.array(stamp, { minLength: 1 }), (stamps) => {
      const [first, ...rest] = timesOf(stamps);
      expect(first).toBe(0);
      rest.forEach((time, index) => expect(time).toBeGreaterThan(rest[index - 1] ?? 0));
    }),
    { seed: 1 },
  );
});

test('a missing timestamp or a restarted clock carries on from the frame before', () => {
  expect(timesOf([100, undefined, 101, 7, 7.5])).toEqual([0, 0.5, 1, 1.5, 2]);
});

test('jitter does not shift the frames that follow it', () => {
  expect(timesOf([0, 0.5, 0.25, 1.5]).at(-1)).toBe(1.5);
});
