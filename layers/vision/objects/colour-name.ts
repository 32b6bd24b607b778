import { eachPixel, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { coreOf } from '../palette.ts';
import type { Picture } from '../picture.ts';

/** Each name, and the hue in degrees at which it ends. */
const HUES: readonly (readonly [string, number])[] = [
  ['red', 13],
  ['orange', 40],
  ['yellow', 68],
  ['green', 165],
  ['teal', 190],
  ['blue', 245],
  ['purple', 305],
  ['pink', 340],
];

export function colourName(red: number, green: number, blue: number): string {
  const light = Math.max(red, green, blue);
  const chroma = light - Math.min(red, green, blue);
  if (chroma < 14 + 0.1 * light) return light < 70 ? 'black' : light < 175 ? 'grey' : 'white';
  const sextant =
    light === red ? (green - blue) / chroma : light === green ? 2 + (blue - red) / chroma : 4 + (red - green) / chroma;
  const hue = (sextant * 60 + 360) % 360;
  const name = HUES.find(([, end]) => hue < end)?.[0] ?? 'red';
  const pale = chroma < 0.45 * light;
  if (name === 'red' && pale && light > 170) return 'pink';
  if (name === 'orange' || (name === 'yellow' && hue < 50)) return light < 140 ? 'brown' : pale ? 'beige' : name;
  return name;
}

/** The name of the colour that most of an object has. */
export function mainColour({ width, data }: Picture, mask: Mask): string {
  const counts = new Map<string, number>();
  eachPixel(coreOf(mask), (x, y) => {
    const at = (y * width + x) * 3;
    const name = colourName(data[at], data[at + 1], data[at + 2]);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  });
  return best(counts, ([, count]) => count)?.[0] ?? 'grey';
}
