import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cropAroundBox, cropAroundHand, cutOut, pointInPicture } from '../../../../layers/vision/hands/crop.ts';
import { distance } from '../../../../layers/vision/box.ts';
import { handAt } from './made-hand.ts';

const between = (min, max) => fc.double({ min, max, noNaN: true });

/** Red is the pixel's column, green its row and blue is full, so a colour tells where it came from. */
const [width, height] = [200, 120];
const ramp = {
  width,
  height,
  data: Uint8Array.from({ length: width * height * 3 }, (_, at) => {
    const pixel = Math.floor(at / 3);
    return [pixel % width, Math.floor(pixel / width), 255][at % 3];
  }),
};

test('an upright crop at full size is an exact copy', () => {
  const pixels = cutOut(ramp, cropAroundBox({ left: 198, top: 118, right: 200, bottom: 120 }), 2);

  expect([...pixels]).toEqual([198, 118, 255, 199, 118, 255, 198, 119, 255, 199, 119, 255]);
});

test('each pixel of a crop shows the place that it maps back to, or black outside the picture', () => {
  const crops = fc.record({
    centre: fc.tuple(between(-50, 250), between(-50, 170)),
    side: between(1, 400),
    angle: between(-Math.PI, Math.PI),
  });
  fc.assert(
    fc.property(crops, fc.nat(15), fc.nat(15), (crop, column, row) => {
      const [x, y] = pointInPicture(crop, (column + 0.5) / 16, (row + 0.5) / 16);
      const inset = Math.min(x, y, width - x, height - y);
      fc.pre(Math.abs(inset) > 1e-6);

      const [red, green, blue] = cutOut(ramp, crop, 16).subarray((row * 16 + column) * 3);

      if (inset < 0) expect([red, green, blue]).toEqual([0, 0, 0]);
      else expect(distance([red + 0.5, green + 0.5], [x, y])).toBeLessThan(0.71);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a hand's crop turns with the hand, fingers to the top", () => {
  const upright = cropAroundHand(handAt(0, 0));
  fc.assert(
    fc.property(between(-3, 3), (angle) => {
      const turn = ([x, y]) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];

      const crop = cropAroundHand({ score: 1, landmarks: handAt(0, 0).landmarks.map(turn) });

      expect(crop.side).toBeCloseTo(upright.side);
      expect(distance(pointInPicture(crop, 0.5, 0), turn(pointInPicture(upright, 0.5, 0)))).toBeCloseTo(0);
    }),
    { seed: 1 },
  );
  expect(pointInPicture(upright, 0.5, 0)[1]).toBeLessThan(-100);
});
