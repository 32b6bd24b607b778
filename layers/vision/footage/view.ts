import { heightOf, widthOf, type Size } from '../box.ts';
import type { Box, Picture } from '../picture.ts';
import type { Homography } from '../steady/homography.ts';

/**
 * How one frame maps onto the canvas: the first frame's view, at a small fixed size, in which all masks and places are given.
 */
export interface Alignment {
  /** From the canvas to the frame, both in canvas pixels. */
  readonly view: Homography;
  /** Factors for red, green and blue that undo the camera's changes of exposure. */
  readonly gain: readonly number[];
}

const CANVAS_PIXELS = 480 * 270;

export function canvasFor({ width, height }: Size): Size {
  const scale = Math.sqrt(CANVAS_PIXELS / (width * height));
  return { width: Math.max(32, Math.round(width * scale)), height: Math.max(32, Math.round(height * scale)) };
}

/** A part of the canvas as one frame shows it, at any size. Beyond the frame, its edge pixels repeat. */
export function render(frame: Picture, { view: h, gain }: Alignment, canvas: Size, box: Box, size: Size): Picture {
  const { width, height } = size;
  const source = frame.data;
  const data = new Uint8ClampedArray(width * height * 3);
  const [stepX, stepY] = [widthOf(box) / width, heightOf(box) / height];
  const [zoomX, zoomY] = [frame.width / canvas.width, frame.height / canvas.height];
  const [maxX, maxY, stride] = [frame.width - 1.001, frame.height - 1.001, frame.width * 3];
  const [h0, h1, h2, h3, h4, h5, h6, h7, h8] = h;
  const [red, green, blue] = gain;
  for (let row = 0, to = 0; row < height; row++) {
    const y = box.top + (row + 0.5) * stepY;
    for (let column = 0; column < width; column++, to += 3) {
      const x = box.left + (column + 0.5) * stepX;
      const nearness = 1 / (h6 * x + h7 * y + h8);
      let u = (h0 * x + h1 * y + h2) * nearness * zoomX - 0.5;
      let v = (h3 * x + h4 * y + h5) * nearness * zoomY - 0.5;
      u = u < 0 ? 0 : u > maxX ? maxX : u;
      v = v < 0 ? 0 : v > maxY ? maxY : v;
      const left = u | 0;
      const top = v | 0;
      const d = (u - left) * (v - top);
      const b = u - left - d;
      const c = v - top - d;
      const a = 1 - b - c - d;
      const upper = top * stride + left * 3;
      const lower = upper + stride;
      data[to] = red * (a * source[upper] + b * source[upper + 3] + c * source[lower] + d * source[lower + 3]);
      data[to + 1] =
        green * (a * source[upper + 1] + b * source[upper + 4] + c * source[lower + 1] + d * source[lower + 4]);
      data[to + 2] =
        blue * (a * source[upper + 2] + b * source[upper + 5] + c * source[lower + 2] + d * source[lower + 5]);
    }
  }
  return { width, height, data: new Uint8Array(data.buffer) };
}

/** Whether a pixel of the canvas lies inside the frame. */
export function inView(h: Homography, canvas: Size, x: number, y: number): boolean {
  const depth = h[6] * x + h[7] * y + h[8];
  const u = (h[0] * x + h[1] * y + h[2]) / depth;
  const v = (h[3] * x + h[4] * y + h[5]) / depth;
  return u >= 0 && v >= 0 && u < canvas.width && v < canvas.height;
}
