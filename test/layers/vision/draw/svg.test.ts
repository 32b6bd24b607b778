import { expect, test } from 'vitest';
import { contour, drawnOn, text } from '../../../../layers/vision/draw/svg.ts';
import { paint, rectangle } from '../paint.ts';

const black = paint(() => [0, 0, 0]);
const redAt = async (shapes) => {
  const { data, info } = await drawnOn(black, shapes).raw().toBuffer({ resolveWithObject: true });
  return (x, y) => data[(y * info.width + x) * info.channels];
};

test('markup in a name is drawn as letters', async () => {
  const drawn = text('<rect width="240" height="160"/>', [5, 30], 14, 'red');
  const red = await redAt([drawn]);

  expect(drawn).not.toContain('rect');
  expect(red(120, 120)).toBe(0);
  expect(Array.from({ length: 200 }, (_, x) => red(x, 25)).some((level) => level > 200)).toBe(true);
});

test('a contour follows the edge of its mask at the zoom of the picture', async () => {
  const red = await redAt([contour(rectangle(10, 10, 30), 2, 'red')]);
  expect([red(20, 50), red(50, 50), red(79, 50), red(90, 50)]).toEqual([255, 0, 255, 0]);
});
