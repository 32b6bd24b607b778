import { gapBetween, heightOf, shared, widthOf } from '../box.ts';
import { differs } from '../difference.ts';
import { newOutline } from '../edges.ts';
import type { Film } from '../footage/film.ts';
import { dilated, eroded, filled, overlap, shareIn, shareOf, union, without, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { paletteLikeness, paletteOf } from '../palette.ts';
import { convexityOf } from '../shape.ts';
import type { Eyes } from './eyes.ts';
import type { Move } from './move.ts';
import { coincide, type Sighting } from './sighting.ts';

/** Two ends whose areas differ by less than this factor may both show the whole thing. */
const SAME_SIZE = 1.7;

/**
 * SAM may give a mug's inside and its wall as two things, and then either may have been paired.
 * This gives each end its other parts, so long as that leaves the two of one size.
 */
export async function wholeEnds(
  eyes: Eyes,
  { left, arrived, hidden }: Move,
  sightings: readonly Sighting[],
): Promise<Pick<Move, 'left' | 'arrived'>> {
  const wholeLeft = withParts(eyes.film, left, sightings);
  if (!arrived || hidden) return { left: misfit(left, wholeLeft) < SAME_SIZE ? wholeLeft : left, arrived };
  const wholeArrived = await redrawn(eyes, withParts(eyes.film, arrived, sightings), wholeLeft);
  const readings = [left, wholeLeft].flatMap((from) =>
    [arrived, wholeArrived].map((to) => ({ left: from, arrived: to })),
  );
  const allowed = Math.max(SAME_SIZE, misfit(left, arrived));
  const fitting = readings.filter((ends) => misfit(ends.left, ends.arrived) <= allowed);
  return best(fitting, (ends) => ends.left.mask.area * ends.arrived.mask.area)!;
}

const misfit = (a: Sighting, b: Sighting): number => Math.max(a.mask.area / b.mask.area, b.mask.area / a.mask.area);

/** Where only the top of a thing was sighted, SAM is shown the box that all of it would fill. */
async function redrawn({ film, looks }: Eyes, top: Sighting, model: Sighting): Promise<Sighting> {
  const { box } = top.mask;
  const scale = widthOf(box) / widthOf(model.mask.box);
  const height = Math.round(scale * heightOf(model.mask.box));
  if (scale < 0.75 || scale > 1.35 || heightOf(box) > 0.7 * height) return top;
  const expected = shared({ ...box, bottom: box.top + height }, film.whole);
  const { mask, quality } = await (await looks.at(top.frame, expected, 0.7)).inBox(expected);
  if (quality < 0.7 || shareIn(top.mask, mask) < 0.8 || mask.area < 1.3 * top.mask.area) return top;
  // What a thing stands in or behind fills that box too, but was there before.
  const [shown, other] = [await film.picture(top.frame), await film.picture(top.emptyFrame)];
  const rest = without(mask, top.mask);
  const isNew = shareOf(rest, (x, y) => differs(shown, other, x, y)) > 0.5 && newOutline(shown, other, mask) > 0.7;
  const palette = paletteOf(shown, mask);
  const whole = paletteOf(await film.picture(model.frame), model.mask);
  return isNew && paletteLikeness(palette, whole) > 0.8 ? { ...top, mask } : top;
}

/** A sighting with all that came or went along with it, and makes one compact shape with it. */
function withParts(film: Film, end: Sighting, sightings: readonly Sighting[]): Sighting {
  const parts = sightings.filter(
    (other) =>
      other !== end &&
      other.kind === end.kind &&
      other.score > Math.max(0.5, 0.75 * end.score) &&
      other.shade < end.shade + 0.25 &&
      coincide(other, end) &&
      gapBetween(other.mask.box, end.mask.box) < 2,
  );
  const joined = (a: Mask, b: Mask): Mask => filled(union(union(a, b), eroded(dilated(union(a, b), 2, film.whole), 2)));
  return parts.reduce((whole, part) => {
    const mask = joined(whole.mask, part.mask);
    const isOne = overlap(dilated(part.mask, 2, film.whole), whole.mask) > 0 && convexityOf(mask) > 0.9;
    return isOne ? { ...whole, mask, frame: part.mask.area > whole.mask.area ? part.frame : whole.frame } : whole;
  }, end);
}
