import { around, grown, heightOf, shared, widthOf, type XY } from './box.ts';
import type { Box } from './picture.ts';

/** A set of pixels: one byte for each pixel of the tightest box around them. */
export interface Mask {
  readonly box: Box;
  readonly data: Uint8Array;
  readonly area: number;
}

type PixelTest = (x: number, y: number) => boolean;

const EMPTY: Mask = { box: { left: 0, top: 0, right: 0, bottom: 0 }, data: new Uint8Array(0), area: 0 };

/** The pixels of `box` that pass the test. */
export function maskOf(box: Box, test: PixelTest): Mask {
  const stride = widthOf(box);
  const loose = new Uint8Array(stride * heightOf(box));
  let [left, top, right, bottom, area] = [box.right, box.bottom, box.left, box.top, 0];
  for (let y = box.top, at = 0; y < box.bottom; y++) {
    for (let x = box.left; x < box.right; x++, at++) {
      if (!test(x, y)) continue;
      loose[at] = 1;
      area++;
      if (x < left) left = x;
      if (x >= right) right = x + 1;
      if (y < top) top = y;
      bottom = y + 1;
    }
  }
  if (area === 0) return EMPTY;
  const width = right - left;
  const data = new Uint8Array(width * (bottom - top));
  for (let y = top; y < bottom; y++) {
    const start = (y - box.top) * stride + left - box.left;
    data.set(loose.subarray(start, start + width), (y - top) * width);
  }
  return { box: { left, top, right, bottom }, data, area };
}

export function has({ box, data }: Mask, x: number, y: number): boolean {
  if (x < box.left || x >= box.right || y < box.top || y >= box.bottom) return false;
  return data[(y - box.top) * (box.right - box.left) + x - box.left] === 1;
}

export const holds = (mask: Mask, [x, y]: XY): boolean => has(mask, Math.floor(x), Math.floor(y));

export function eachPixel({ box, data }: Mask, visit: (x: number, y: number) => void): void {
  for (let y = box.top, at = 0; y < box.bottom; y++) {
    for (let x = box.left; x < box.right; x++, at++) if (data[at]) visit(x, y);
  }
}

/** The share of the mask's pixels that pass the test; 0 for an empty mask. */
export function shareOf(mask: Mask, test: PixelTest): number {
  let count = 0;
  eachPixel(mask, (x, y) => {
    if (test(x, y)) count++;
  });
  return count / Math.max(1, mask.area);
}

export const partOf = (mask: Mask, test: PixelTest): Mask => maskOf(mask.box, (x, y) => has(mask, x, y) && test(x, y));
export const without = (mask: Mask, other: Mask): Mask => partOf(mask, (x, y) => !has(other, x, y));

export function union(a: Mask, b: Mask): Mask {
  if (a.area === 0 || b.area === 0) return a.area ? a : b;
  return maskOf(around(a.box, b.box), (x, y) => has(a, x, y) || has(b, x, y));
}

/** How many pixels two masks share. */
export function overlap(a: Mask, b: Mask): number {
  const box = shared(a.box, b.box);
  let count = 0;
  for (let y = box.top; y < box.bottom; y++) {
    for (let x = box.left; x < box.right; x++) if (has(a, x, y) && has(b, x, y)) count++;
  }
  return count;
}

/** The share of `part` that lies in `whole`. */
export const shareIn = (part: Mask, whole: Mask): number => overlap(part, whole) / Math.max(1, part.area);

/** Intersection over union. */
export function agreement(a: Mask, b: Mask): number {
  const both = overlap(a, b);
  return both / Math.max(1, a.area + b.area - both);
}

export function centreOf(mask: Mask): XY {
  let [sumX, sumY] = [0, 0];
  eachPixel(mask, (x, y) => {
    sumX += x;
    sumY += y;
  });
  return [sumX / mask.area + 0.5, sumY / mask.area + 0.5];
}

/** For each pixel of `box`, the city-block distance to the nearest one that passes the test. */
function distancesTo(box: Box, test: PixelTest): (x: number, y: number) => number {
  const [width, height] = [widthOf(box), heightOf(box)];
  const steps = new Uint16Array(width * height);
  const far = width + height;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (test(x + box.left, y + box.top)) continue;
      steps[at] = Math.min(x ? steps[at - 1] : far, y ? steps[at - width] : far) + 1;
    }
  }
  for (let y = height - 1, at = steps.length - 1; y >= 0; y--) {
    for (let x = width - 1; x >= 0; x--, at--) {
      const next = Math.min(x < width - 1 ? steps[at + 1] : far, y < height - 1 ? steps[at + width] : far) + 1;
      if (next < steps[at]) steps[at] = next;
    }
  }
  return (x, y) => steps[(y - box.top) * width + x - box.left];
}

const depthsIn = (mask: Mask): ((x: number, y: number) => number) =>
  distancesTo(grown(mask.box, 1), (x, y) => !has(mask, x, y));

/** The mask with `by` more pixels all round, kept inside `within`. */
export function dilated(mask: Mask, by: number, within: Box): Mask {
  const box = shared(grown(mask.box, by), within);
  const distanceAt = distancesTo(box, (x, y) => has(mask, x, y));
  return mask.area ? maskOf(box, (x, y) => distanceAt(x, y) <= by) : mask;
}

export function eroded(mask: Mask, by: number): Mask {
  const depthAt = depthsIn(mask);
  return maskOf(mask.box, (x, y) => depthAt(x, y) > by);
}

/** The pixels that lie more than `from` and at most `to` outside a mask. */
export function ringOf(mask: Mask, from: number, to: number, within: Box): Mask {
  const box = shared(grown(mask.box, to), within);
  const distanceAt = distancesTo(box, (x, y) => has(mask, x, y));
  return maskOf(box, (x, y) => distanceAt(x, y) > from && distanceAt(x, y) <= to);
}

/** The pixel farthest from the mask's edge, and how far that is. */
export function deepestIn(mask: Mask): { point: XY; depth: number } {
  const depthAt = depthsIn(mask);
  let best = { point: [0, 0] as XY, depth: 0 };
  eachPixel(mask, (x, y) => {
    if (depthAt(x, y) > best.depth) best = { point: [x + 0.5, y + 0.5], depth: depthAt(x, y) };
  });
  return best;
}

/** The direction of the long axis in degrees, clockwise from level, and how many times longer than wide it is. */
export function axisOf(mask: Mask): { degrees: number; elongation: number } {
  const [centreX, centreY] = centreOf(mask);
  // Each pixel is a unit square, whose own variance is 1/12.
  let [xx, xy, yy] = [mask.area / 12, 0, mask.area / 12];
  eachPixel(mask, (x, y) => {
    const [dx, dy] = [x + 0.5 - centreX, y + 0.5 - centreY];
    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
  });
  const spread = Math.hypot(xx - yy, 2 * xy);
  return {
    degrees: (Math.atan2(2 * xy, xx - yy) * 90) / Math.PI,
    elongation: Math.sqrt((xx + yy + spread) / (xx + yy - spread)),
  };
}

/** The mask's connected pieces of at least `minArea` pixels, largest first. */
export function piecesOf(mask: Mask, minArea = 1): Mask[] {
  const { left, top } = mask.box;
  const width = widthOf(mask.box);
  const unseen = mask.data.slice();
  const queue = new Int32Array(mask.area);
  const pieces: Mask[] = [];
  for (let seed = unseen.indexOf(1); seed >= 0; seed = unseen.indexOf(1, seed)) {
    let [area, minX, maxX, last] = [0, width, 0, seed];
    const reach = (at: number): void => {
      unseen[at] = 0;
      queue[area++] = at;
    };
    reach(seed);
    for (let next = 0; next < area; next++) {
      const at = queue[next];
      const x = at % width;
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (at > last) last = at;
      if (x > 0 && unseen[at - 1]) reach(at - 1);
      if (x < width - 1 && unseen[at + 1]) reach(at + 1);
      if (at >= width && unseen[at - width]) reach(at - width);
      if (at + width < unseen.length && unseen[at + width]) reach(at + width);
    }
    if (area < minArea) continue;
    const [minY, maxY] = [Math.floor(seed / width), Math.floor(last / width)];
    const box = { left: left + minX, top: top + minY, right: left + maxX + 1, bottom: top + maxY + 1 };
    const stride = widthOf(box);
    const data = new Uint8Array(stride * heightOf(box));
    for (const at of queue.subarray(0, area)) data[(Math.floor(at / width) - minY) * stride + (at % width) - minX] = 1;
    pieces.push({ box, data, area });
  }
  return pieces.sort((a, b) => b.area - a.area);
}

/** The mask with its holes filled. */
export function filled(mask: Mask): Mask {
  const frame = grown(mask.box, 1);
  const outside = piecesOf(maskOf(frame, (x, y) => !has(mask, x, y))).find((piece) =>
    has(piece, frame.left, frame.top),
  );
  return outside ? maskOf(mask.box, (x, y) => !has(outside, x, y)) : mask;
}
