import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sampler } from '../../../../layers/vision/video/sampler.ts';

const steps = fc.array(fc.oneof(fc.integer({ min: 4, max: 40 }), fc.integer({ min: 4, max: 400 })), { size: 'medium' });
const frameTimes = steps.map((milliseconds) => milliseconds.reduce((all, ms) => [...all, all.at(-1) + ms / 1000], [0]));
const rate = fc.constantFrom(1, 5, 10, 12.5, 30);

function choices(times, fps) {
  const sampler = new Sampler(fps);
  return times.flatMap((time, index) => {
    const { chosen, previousAt } = sampler.choose(time);
    return [
      ...(previousAt === undefined ? [] : [{ frame: times[index - 1], at: previousAt }]),
      ...(chosen ? [{ frame: time, at: time }] : []),
    ];
  });
}

test('the first frame is chosen, none is chosen twice, and the rate is kept to', () => {
  fc.assert(
    fc.property(frameTimes, rate, (times, fps) => {
      const chosen = choices(times, fps);
      expect(chosen[0]).toEqual({ frame: 0, at: 0 });
      expect(new Set(chosen.map(({ frame }) => frame)).size).toBe(chosen.length);
      chosen.forEach(({ at }, index) => expect(at).toBeGreaterThan(index / fps - 0.002));
    }),
    { seed: 1 },
  );
});

test('leaving out the frames that can be skipped changes no choice, in whatever order they are decoded', () => {
  const withOrder = frameTimes.chain((times) =>
    fc.tuple(fc.constant(times), fc.shuffledSubarray(times, { minLength: times.length })),
  );
  fc.assert(
    fc.property(withOrder, rate, ([times, decodingOrder], fps) => {
      const sampler = new Sampler(fps);
      const kept = decodingOrder.filter((time) => !sampler.canSkip(time)).sort((a, b) => a - b);
      expect(choices(kept, fps)).toEqual(choices(times, fps));
      expect(kept.at(-1)).toBe(times.at(-1));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('frames between an anchor and the next can be skipped unless they open a slot', () => {
  const sampler = new Sampler(10);
  const skipped = [0, 4, 2, 1, 3].filter((frame) => sampler.canSkip(frame / 30));
  expect(skipped).toEqual([2, 1]);
});
