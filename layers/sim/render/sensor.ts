import type { Picture } from '../../vision/picture.ts';

/** How a hand has moved the camera, as a move of the picture about its middle. */
export interface Shake {
  /** Right and down, in heights of the picture. */
  readonly x: number;
  readonly y: number;
  /** Radians, clockwise. */
  readonly roll: number;
  readonly zoom: number;
}

export const STEADY: Shake = { x: 0, y: 0, roll: 0, zoom: 1 };

/** Where a point is seen after a shake. Both are measured from the picture's middle, in heights of the picture. */
export function shaken([x, y]: readonly [number, number], shake: Shake): [number, number] {
  const [cos, sin] = [shake.zoom * Math.cos(shake.roll), shake.zoom * Math.sin(shake.roll)];
  return [shake.x + cos * x - sin * y, shake.y + sin * x + cos * y];
}

export interface SensorOptions {
  readonly width: number;
  readonly height: number;
  /** The standard deviation of the noise, in levels out of 255. */
  readonly noise: number;
  /** The share of brightness that the corners lose. */
  readonly vignette: number;
  /** Gives numbers from 0 to 1. */
  readonly random: () => number;
}

const GRAIN_LENGTH = 1 << 16;
/** Positions in the source are whole numbers of this fraction of a pixel. */
const ONE = 1 << 16;
const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;

/** Turns clean renders into what a cheap camera would record: shaken, darker at the corners, and noisy. */
export class Sensor {
  private readonly options: SensorOptions;
  /** Out of 256, for each pixel. */
  private readonly gains: Uint16Array;
  private readonly grain: Int8Array;

  constructor(options: SensorOptions) {
    const { width, height, noise, vignette, random } = options;
    this.options = options;
    this.gains = new Uint16Array(width * height).map((_, pixel) => {
      const squared = ((pixel % width) - width / 2) ** 2 + (pixel / width - height / 2) ** 2;
      return 256 * (1 - (vignette * 4 * squared) / (width ** 2 + height ** 2));
    });
    this.grain = new Int8Array(GRAIN_LENGTH + width).map(() =>
      Math.round(2 * noise * (random() + random() + random() - 1.5)),
    );
  }

  /** Cuts a new picture from the middle of `source`, which needs a border wide enough for the shake. */
  record(source: Picture, shake: Shake): Picture {
    const { width, height, random } = this.options;
    const { gains, grain } = this;
    const from = new DataView(source.data.buffer, source.data.byteOffset, source.data.byteLength);
    const to = new Uint8ClampedArray(3 * width * height);
    const stride = 3 * source.width;
    // A read takes four bytes, one more than a pixel has.
    const lastRead = source.data.length - stride - 7;
    const [cos, sin] = [Math.cos(shake.roll) / shake.zoom, Math.sin(shake.roll) / shake.zoom];
    const stepX = Math.round(ONE * cos) | 0;
    const stepY = Math.round(ONE * -sin) | 0;
    const left = -(width - 1) / 2 - shake.x * height;

    for (let row = 0, pixel = 0; row < height; row++) {
      const down = row - (height - 1) / 2 - shake.y * height;
      let x = Math.round(ONE * ((source.width - 1) / 2 + cos * left + sin * down)) | 0;
      let y = Math.round(ONE * ((source.height - 1) / 2 - sin * left + cos * down)) | 0;
      const grainStart = Math.floor(random() * GRAIN_LENGTH) | 0;
      for (let column = 0; column < width; column++, pixel++, x += stepX, y += stepY) {
        const at = Math.max(0, Math.min(lastRead, (y >> 16) * stride + 3 * (x >> 16)));
        const across = (x >> 8) & 255;
        const below = (y >> 8) & 255;
        let colour = from.getInt32(at, true);
        if (across | below) {
          const upper = blend(colour, from.getInt32(at + 3, true), across);
          const lower = blend(from.getInt32(at + stride, true), from.getInt32(at + stride + 3, true), across);
          colour = blend(upper, lower, below);
        }
        const gain = gains[pixel];
        const speck = grain[grainStart + column];
        to[3 * pixel] = (((colour & 255) * gain) >> 8) + speck;
        to[3 * pixel + 1] = ((((colour >> 8) & 255) * gain) >> 8) + speck;
        to[3 * pixel + 2] = ((((colour >> 16) & 255) * gain) >> 8) + speck;
      }
    }
    return { width, height, data: new Uint8Array(to.buffer) };
  }
}

/** Mixes two packed colours, `share` out of 256 from the second. Red and blue lie apart, so one product serves both. */
function blend(a: number, b: number, share: number): number {
  const redAndBlue = (Math.imul(a & RED_AND_BLUE, 256 - share) + Math.imul(b & RED_AND_BLUE, share) + 0x800080) >> 8;
  const green = (Math.imul(a & GREEN, 256 - share) + Math.imul(b & GREEN, share) + 0x8000) >> 8;
  return (redAndBlue & RED_AND_BLUE) | (green & GREEN);
}
