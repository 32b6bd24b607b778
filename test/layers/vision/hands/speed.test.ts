import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findValleys, handMotions, VALLEY_SPACING_SECONDS } from '../../../../layers/vision/hands/speed.ts';
import { handAt, size } from './made-hand.ts';

const between = (min, max) => fc.double({ min, max, noNaN: true });

/** Uneven frame times, 5 to 10 a second, that span at least 5 seconds. */
const frameTimes = fc.array(between(0.1, 0.2), { minLength: 51, maxLength: 70 }).map((gaps) => {
  let time = 0;
  return [0, ...gaps.map((gap) => (time += gap))];
});
const film = (times, handsAt) => times.map((time, index) => ({ time, hands: handsAt(time, index) }));

/** Goes to and fro, and stops for an instant at every multiple of `period`. */
const shuttle = (x, period, time) => handAt(x + 100 * Math.cos((Math.PI * time) / period), 300);

test('a steady hand has its true speed throughout and no valleys, however uneven the frames', () => {
  fc.assert(
    fc.property(frameTimes, between(20, 400), (times, pixelsPerSecond) => {
      const frames = film(times, (time) => [handAt(pixelsPerSecond * time, 300)]);

      const [{ curve, valleys }] = handMotions(frames, size);

      expect(curve.length).toBeGreaterThanOrEqual(150);
      expect(Math.max(...curve.map(({ speed }) => Math.abs(speed - pixelsPerSecond / 1000)))).toBeLessThan(1e-9);
      expect(valleys).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('each of two hands has one valley at each of its own stops', () => {
  fc.assert(
    fc.property(frameTimes, between(1, 2), between(1, 2), (times, ...periods) => {
      const frames = film(times, (time) => [shuttle(150, periods[0], time), shuttle(650, periods[1], time)]);

      const motions = handMotions(frames, size);

      expect(motions).toHaveLength(2);
      motions.forEach(({ valleys }, hand) => {
        const stops = Math.floor((times.at(-1) - 0.6) / periods[hand]) + 1;
        for (let stop = 0; stop < stops; stop++) {
          expect(Math.abs(valleys[stop].time - stop * periods[hand])).toBeLessThan(0.15);
          expect(Math.abs(valleys[stop].grip[0] - ([135, 635][hand] + (stop % 2 ? -100 : 100)))).toBeLessThan(15);
        }
      });
    }),
    { seed: 1 },
  );
});

test('an idle hand whose landmarks jitter has no valleys', () => {
  const jitter = fc.array(fc.tuple(between(-10, 10), between(-10, 10)), { minLength: 71, maxLength: 71 });
  fc.assert(
    fc.property(frameTimes, jitter, (times, jitter) => {
      const frames = film(times, (_, index) => [handAt(400 + jitter[index][0], 300 + jitter[index][1])]);

      expect(handMotions(frames, size)).toMatchObject([{ valleys: [] }]);
    }),
    { seed: 1 },
  );
});

test('valleys are local minima, in order and at least half a second apart', () => {
  fc.assert(
    fc.property(fc.array(between(0, 1), { maxLength: 200, size: 'max' }), (speeds) => {
      const curve = speeds.map((speed, index) => ({ time: index / 30, speed, grip: [0, 0] }));

      const valleys = findValleys(curve);

      valleys.forEach((valley, order) => {
        const index = curve.indexOf(valley);
        expect(valley.speed).toBeLessThanOrEqual(Math.min(speeds[index - 1] ?? 1, speeds[index + 1] ?? 1));
        if (order > 0) expect(valley.time - valleys[order - 1].time).toBeGreaterThanOrEqual(VALLEY_SPACING_SECONDS);
      });
    }),
    { seed: 1 },
  );
});

test('of two valleys close together the deeper is kept', () => {
  const curve = [1, 0.3, 1, 0.1, 1].map((speed, index) => ({ time: index / 10, speed, grip: [0, 0] }));

  expect(findValleys(curve)).toEqual([curve[3]]);
});

test('no frames give no motions, and a hand seen once has no speed', () => {
  expect(handMotions([], size)).toEqual([]);
  expect(handMotions([{ time: 0, hands: [handAt(1, 1)] }], size)).toMatchObject([{ curve: [], valleys: [] }]);
});
