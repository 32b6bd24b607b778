import { expect, test } from 'vitest';
import { Segmenter } from '../../../../layers/vision/sam/segmenter.ts';
import { ModelStore } from '../../../../models/load.ts';
import { BLUE, overlap, RED, scene, square } from './scene.ts';

const segmenter = await Segmenter.load(new ModelStore());
const red = square(32, 40, 48);
const blue = square(120, 128, 56);

test.each([
  [256, 256],
  [384, 224],
  [224, 352],
])('a point and a box each find their block in a picture of %i by %i', async (width, height) => {
  const encoded = await segmenter.encode(scene(width, height, [red, RED], [blue, BLUE]));

  const byPoint = await segmenter.segment(encoded, { points: [{ x: 56, y: 64, inside: true }] });
  const [byBox] = await segmenter.segment(encoded, { box: blue });

  expect(byPoint).toMatchObject(Array(4).fill({ width: width / 4, height: height / 4 }));
  const [best] = byPoint.slice(1).sort((a, b) => b.score - a.score);
  expect(overlap(best, red)).toBeGreaterThan(0.85);
  expect(overlap(byBox, blue)).toBeGreaterThan(0.85);
  expect(byBox.score).toBeGreaterThan(0.8);
});

test('a point marked outside leaves its block out of the mask', async () => {
  const neighbour = square(80, 40, 48);
  const encoded = await segmenter.encode(scene(256, 256, [red, RED], [neighbour, BLUE]));
  const withSecondPoint = async (inside) => {
    const points = [
      { x: 56, y: 64, inside: true },
      { x: 104, y: 64, inside },
    ];
    return (await segmenter.segment(encoded, { points }))[0];
  };

  expect(overlap(await withSecondPoint(false), red)).toBeGreaterThan(0.85);
  expect(overlap(await withSecondPoint(true), { ...red, right: neighbour.right })).toBeGreaterThan(0.85);
});

test('a picture or a prompt that the model cannot take is refused', async () => {
  const encoded = await segmenter.encode(scene(32, 32));

  await expect(segmenter.encode(scene(100, 64))).rejects.toThrow('multiples of 32');
  await expect(segmenter.encode({ ...scene(64, 64), height: 32 })).rejects.toThrow('three bytes a pixel');
  await expect(segmenter.segment(encoded, { points: [] })).rejects.toThrow('a point or a box');
  await expect(segmenter.segment(encoded, { box: square(NaN, 0, 9) })).rejects.toThrow('finite');
});
