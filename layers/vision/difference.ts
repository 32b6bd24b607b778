import { wholeOf } from './box.ts';
import { maskOf, type Mask } from './mask.ts';
import type { Picture } from './picture.ts';

/**
 * How unlike two pixels are; above 1 they show different things. `i` and `j` are byte offsets.
 * Brightness counts for less than hue, since shadows change it and little else.
 */
export function unlikeness(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number {
  const lightA = a[i] + a[i + 1] + a[i + 2] + 30;
  const lightB = b[j] + b[j + 1] + b[j + 2] + 30;
  const light = lightA + lightB;
  // Both pixels are brought to their mean brightness before their colours are compared.
  const toA = light / (2 * lightA);
  const toB = light / (2 * lightB);
  const red = (a[i] - a[i + 1]) * toA - (b[j] - b[j + 1]) * toB;
  const blue = (a[i + 2] - a[i + 1]) * toA - (b[j + 2] - b[j + 1]) * toB;
  const hue = (red * red + blue * blue - red * blue) / (11 + 0.004 * light) ** 2;
  return hue + ((lightA - lightB) / (30 + 0.085 * light)) ** 2;
}

const SLACK_X = [1, -1, 0, 0, 1, 1, -1, -1];
const SLACK_Y = [0, 0, 1, -1, 1, -1, 1, -1];

function foundNear(a: Picture, b: Picture, x: number, y: number, limit: number): boolean {
  const at = (y * a.width + x) * 3;
  for (let side = 0; side < SLACK_X.length; side++) {
    const u = x + SLACK_X[side];
    const v = y + SLACK_Y[side];
    if (u < 0 || v < 0 || u >= a.width || v >= a.height) continue;
    if (unlikeness(a.data, at, b.data, (v * a.width + u) * 3) <= limit) return true;
  }
  return false;
}

/** Whether two pictures of one size show different things at a pixel. An edge that is off by a pixel is the same edge. */
export function differs(a: Picture, b: Picture, x: number, y: number, limit = 1): boolean {
  const at = (y * a.width + x) * 3;
  if (unlikeness(a.data, at, b.data, at) <= limit) return false;
  return !foundNear(a, b, x, y, limit) || !foundNear(b, a, x, y, limit);
}

/** The pixels at which two pictures differ, less the specks and hairlines that noise makes. */
export function changedPixels(a: Picture, b: Picture, within?: (x: number, y: number) => boolean): Mask {
  const { box, data } = maskOf(wholeOf(a), (x, y) => differs(a, b, x, y) && (!within || within(x, y)));
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  return maskOf(box, (x, y) => {
    const [column, row] = [x - box.left, y - box.top];
    if (!data[row * width + column]) return false;
    let count = 0;
    for (let v = Math.max(0, row - 1); v <= Math.min(height - 1, row + 1); v++) {
      for (let u = Math.max(0, column - 1); u <= Math.min(width - 1, column + 1); u++) count += data[v * width + u];
    }
    return count >= 5;
  });
}
