import { clamp, wholeOf, type XY } from './box.ts';
import { eachSample, tightened, type Mask } from './mask.ts';
import type { Picture } from './picture.ts';

/** The offset keeps noise in dark pixels from looking like colour. */
const lightOf = (data: ArrayLike<number>, at: number): number => data[at] + data[at + 1] + data[at + 2] + 30;

/** How unlike two pixels' colours are once they have the same brightness. `i` and `j` are byte offsets. */
export function tintGap(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number {
  const lightA = lightOf(a, i) - 18;
  const lightB = lightOf(b, j) - 18;
  const light = lightA + lightB;
  const toA = light / (2 * lightA);
  const toB = light / (2 * lightB);
  const red = (a[i] - a[i + 1]) * toA - (b[j] - b[j + 1]) * toB;
  const blue = (a[i + 2] - a[i + 1]) * toA - (b[j + 2] - b[j + 1]) * toB;
  const noise = 11 + 0.004 * light;
  return (red * red + blue * blue - red * blue) / (noise * noise);
}

/**
 * How unlike two pixels are; above 1 they show different things.
 * Brightness counts for less than tint, since shadows change it and little else.
 */
export function unlikeness(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): number {
  const lightA = lightOf(a, i);
  const lightB = lightOf(b, j);
  const shade = (lightA - lightB) / (30 + 0.085 * (lightA + lightB));
  return tintGap(a, i, b, j) + shade * shade;
}

/** Whether the first pixel could be the second in shadow. */
export function isShadeOf(a: ArrayLike<number>, i: number, b: ArrayLike<number>, j: number): boolean {
  const dimming = lightOf(a, i) / lightOf(b, j);
  // The light in a shadow has another colour, which shows most on a colourful surface.
  const chroma = Math.abs(b[j] - b[j + 2]);
  return dimming > 0.3 && dimming < 1.03 && tintGap(a, i, b, j) < 0.6 + 0.00025 * chroma * chroma;
}

/** Whether two pictures differ at a pixel only as light and shadow do. */
export function differsByShade(a: Picture, b: Picture, x: number, y: number): boolean {
  const at = (y * a.width + x) * 3;
  return isShadeOf(a.data, at, b.data, at) || isShadeOf(b.data, at, a.data, at);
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

/** How much of what a mask shows in `a` is in `b` too, at the best shift of up to `reach` pixels. */
export function shiftedShare(a: Picture, b: Picture, mask: Mask, reach: number): number {
  const samples: XY[] = [];
  eachSample(mask, 100, (x, y) => samples.push([x, y]));
  let most = 0;
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      let same = 0;
      for (const [x, y] of samples) {
        const at = clamp(y + dy, 0, b.height - 1) * b.width + clamp(x + dx, 0, b.width - 1);
        if (unlikeness(a.data, (y * a.width + x) * 3, b.data, at * 3) < 1) same++;
      }
      most = Math.max(most, same);
    }
  }
  return most / samples.length;
}

/** The pixels at which two pictures differ, less the specks and hairlines that noise makes. */
export function changedPixels(a: Picture, b: Picture, within?: (x: number, y: number) => boolean): Mask {
  const { width, height } = a;
  const [first, second] = [a.data, b.data];
  // With a spare row and column all round, so that every pixel has eight neighbours.
  const stride = width + 2;
  const flags = new Uint8Array(stride * (height + 2));
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 3) {
      const red = first[at] - second[at];
      const green = first[at + 1] - second[at + 1];
      const blue = first[at + 2] - second[at + 2];
      // Most pixels are the same but for noise, and no two that differ are this close.
      if (red * red + green * green + blue * blue < 60) continue;
      if (differs(a, b, x, y) && (!within || within(x, y))) flags[(y + 1) * stride + x + 1] = 1;
    }
  }
  const kept = new Uint8Array(width * height);
  const inRow = (at: number): number => flags[at - 1] + flags[at] + flags[at + 1];
  for (let at = flags.indexOf(1); at >= 0; at = flags[at + 1] ? at + 1 : flags.indexOf(1, at + 1)) {
    const row = (at / stride) | 0;
    if (inRow(at - stride) + inRow(at) + inRow(at + stride) >= 5) kept[at - 2 * row - width - 1] = 1;
  }
  return tightened(wholeOf(a), kept);
}
