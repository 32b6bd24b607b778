import { maskOf } from '../../../layers/vision/mask.ts';

export const boxAt = (left, top, width, height = width) => ({ left, top, right: left + width, bottom: top + height });
export const rectangle = (...place) => maskOf(boxAt(...place), () => true);

export const TABLE = [190, 180, 165];
export const RED = [200, 40, 40];
export const GREEN = [40, 180, 60];
export const BLUE = [40, 60, 200];

/** A picture whose colour at each pixel is given by a function. */
export function paint(colourAt, width = 240, height = 160) {
  const data = new Uint8ClampedArray(width * height * 3);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) data.set(colourAt(x, y), 3 * (y * width + x));
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** A table with boxes of colour on it, the last on top. */
export const tableWith = (...things) =>
  paint(
    (x, y) =>
      things.findLast(([box]) => x >= box.left && x < box.right && y >= box.top && y < box.bottom)?.[1] ?? TABLE,
  );

/** A hand whose joints fill a box, with its fingertips at the bottom. */
export const handIn = ({ left, top, right, bottom }, score = 1) => ({
  score,
  landmarks: Array.from({ length: 21 }, (_, joint) =>
    joint === 0
      ? [(left + right) / 2, top]
      : [
          left + ((right - left - 1) * Math.floor((joint - 1) / 4)) / 4,
          top + ((bottom - top - 1) * (((joint - 1) % 4) + 2)) / 5,
        ],
  ),
});
