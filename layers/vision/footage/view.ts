import { heightOf, widthOf, type Size, type XY } from '../box.ts';
import type { Box, Picture } from '../picture.ts';
import { project, type Homography } from '../steady/homography.ts';

/**
 * How one frame maps onto the canvas: the first frame's view, at a small fixed size, in which all masks and places are given.
 */
export interface Alignment {
  /** From the canvas to the frame, both in canvas pixels. */
  readonly view: Homography;
  /** Factors for red, green and blue that undo the camera's changes of exposure. */
  readonly gain: readonly number[];
}

/** Positions and weights have sixteen binary places. */
const ONE = 1 << 16;
const HALF = 1 << 15;
const RUN = 96;
const LEVELS = Uint8ClampedArray.from({ length: 256 }, (_, level) => level);

const CANVAS_PIXELS = 480 * 270;

export function canvasFor({ width, height }: Size): Size {
  const scale = Math.sqrt(CANVAS_PIXELS / (width * height));
  return { width: Math.max(32, Math.round(width * scale)), height: Math.max(32, Math.round(height * scale)) };
}

/** A part of the canvas as one frame shows it, at any size. Beyond the frame, its edge pixels repeat. */
export function render(frame: Picture, { view: h, gain }: Alignment, canvas: Size, box: Box, size: Size): Picture {
  const { width, height } = size;
  const source = frame.data;
  const data = new Uint8Array(width * height * 3);
  const [red, green, blue] = gain.map((factor) => LEVELS.map((level) => level * factor));
  const stride = frame.width * 3;
  const [maxU, maxV] = [(frame.width - 1) * ONE - 1, (frame.height - 1) * ONE - 1];
  const inFrame = (column: number, row: number): XY => {
    const [x, y] = project(h, [
      box.left + ((column + 0.5) * widthOf(box)) / width,
      box.top + ((row + 0.5) * heightOf(box)) / height,
    ]);
    return [((x * frame.width) / canvas.width - 0.5) * ONE, ((y * frame.height) / canvas.height - 0.5) * ONE];
  };
  // This is the hottest loop there is, so it uses whole numbers, and follows the perspective in short straight runs.
  const drawRun = (row: number, first: number, last: number): void => {
    const [[startU, startV], [endU, endV]] = [inFrame(first, row), inFrame(last, row)];
    const [stepU, stepV] = [((endU - startU) / (last - first)) | 0, ((endV - startV) / (last - first)) | 0];
    let [exactU, exactV] = [startU | 0, startV | 0];
    for (let to = (row * width + first) * 3, end = (row * width + last) * 3; to < end; to += 3) {
      const u = exactU < 0 ? 0 : exactU > maxU ? maxU : exactU;
      const v = exactV < 0 ? 0 : exactV > maxV ? maxV : exactV;
      exactU = (exactU + stepU) | 0;
      exactV = (exactV + stepV) | 0;
      const across = (u >> 8) & 255;
      const down = (v >> 8) & 255;
      const d = across * down;
      const b = (across << 8) - d;
      const c = (down << 8) - d;
      const a = ONE - b - c - d;
      const upper = (v >> 16) * stride + (u >> 16) * 3;
      const lower = upper + stride;
      data[to] =
        red[(a * source[upper] + b * source[upper + 3] + c * source[lower] + d * source[lower + 3] + HALF) >> 16];
      data[to + 1] =
        green[
          (a * source[upper + 1] + b * source[upper + 4] + c * source[lower + 1] + d * source[lower + 4] + HALF) >> 16
        ];
      data[to + 2] =
        blue[
          (a * source[upper + 2] + b * source[upper + 5] + c * source[lower + 2] + d * source[lower + 5] + HALF) >> 16
        ];
    }
  };
  for (let row = 0; row < height; row++) {
    for (let first = 0; first < width; first += RUN) drawRun(row, first, Math.min(width, first + RUN));
  }
  return { width, height, data };
}

/** Whether a pixel of the canvas lies inside the frame. */
export function inView(h: Homography, canvas: Size, x: number, y: number): boolean {
  const depth = h[6] * x + h[7] * y + h[8];
  const u = (h[0] * x + h[1] * y + h[2]) / depth;
  const v = (h[3] * x + h[4] * y + h[5]) / depth;
  return u >= 0 && v >= 0 && u < canvas.width && v < canvas.height;
}
