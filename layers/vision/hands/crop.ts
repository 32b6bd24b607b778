import { heightOf, longSideOf, middleOf, type XY } from '../box.ts';
import type { Box, Picture } from '../picture.ts';
import { boxAround, centroid, type Hand } from './hand.ts';

/** A square of the picture, turned clockwise by `angle` radians. It may reach past the picture's edge. */
export interface Crop {
  readonly centre: XY;
  readonly side: number;
  readonly angle: number;
}

/** The palm and the lower joints, which keep their place while the fingers curl. */
const STEADY_LANDMARKS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18];

function rotate([x, y]: XY, angle: number): XY {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Where a point of the crop, in fractions of its side from its top left corner, lies in the picture. */
export function pointInPicture({ centre, side, angle }: Crop, across: number, down: number): XY {
  const [x, y] = rotate([(across - 0.5) * side, (down - 0.5) * side], angle);
  return [centre[0] + x, centre[1] + y];
}

/** The turn that makes a crop's top face from the wrist to the knuckles, as the landmark model expects. */
export const uprightAngle = (wrist: XY, knuckles: XY): number =>
  Math.atan2(knuckles[0] - wrist[0], wrist[1] - knuckles[1]);

export const cropAroundBox = (box: Box): Crop => ({ centre: middleOf(box), side: longSideOf(box), angle: 0 });

/** Frames a hand with the margins that the landmark model was trained on. */
export function cropAroundHand({ landmarks }: Hand): Crop {
  const angle = uprightAngle(landmarks[0], centroid([5, 9, 9, 13].map((knuckle) => landmarks[knuckle])));
  const box = boxAround(STEADY_LANDMARKS.map((index) => rotate(landmarks[index], -angle)));
  const { centre, side } = cropAroundBox(box);
  const towardsFingers = 0.1 * heightOf(box);
  return { centre: rotate([centre[0], centre[1] - towardsFingers], angle), side: 2 * side, angle };
}

/**
 * The crop as `size` by `size` RGB pixels, black outside the picture.
 * It reads only the pixels that it needs, where an image library would turn the whole picture first.
 */
export function cutOut({ width, height, data }: Picture, crop: Crop, size: number): Uint8Array {
  const pixels = new Uint8Array(size * size * 3);
  const [stepX, stepY] = rotate([crop.side / size, 0], crop.angle);
  for (let row = 0; row < size; row++) {
    let [x, y] = pointInPicture(crop, 0.5 / size, (row + 0.5) / size);
    for (let at = row * size * 3, end = at + size * 3; at < end; at += 3, x += stepX, y += stepY) {
      if (!(x >= 0 && y >= 0 && x < width && y < height)) continue;
      // A pixel's colour belongs to its centre, half a pixel in from its corner.
      const column = x > 0.5 ? x - 0.5 : 0;
      const line = y > 0.5 ? y - 0.5 : 0;
      const left = column | 0;
      const top = line | 0;
      const across = column - left;
      const down = line - top;
      const toRight = left + 1 < width ? 3 : 0;
      const toBelow = top + 1 < height ? width * 3 : 0;
      for (let channel = 0, from = (top * width + left) * 3; channel < 3; channel++, from++) {
        const upper = data[from] + (data[from + toRight] - data[from]) * across;
        const lower = data[from + toBelow] + (data[from + toBelow + toRight] - data[from + toBelow]) * across;
        pixels[at + channel] = upper + (lower - upper) * down + 0.5;
      }
    }
  }
  return pixels;
}
