import { gapBetween, widthOf } from '../box.ts';
import { framesBetween } from '../footage/film.ts';
import { filled, union, without, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { paletteOf, paletteWithin } from '../palette.ts';
import { convexityOf } from '../shape.ts';
import { isStillThere } from './dating.ts';
import type { Site } from './objectness.ts';

/**
 * What seems to be an unmoved thing, but goes when the thing beside it is picked up, is more of that thing or its shadow.
 * Tells whether a mask is such, and if it has the thing's tint and rounds out its shape, adds it to the thing.
 */
export async function joinMoved({ film, roster, frame, picture }: Site, mask: Mask): Promise<boolean> {
  const time = film.timeOf(frame);
  const beside = roster.entries
    .flatMap(({ stays }) => stays)
    .filter((stay) => stay.from <= time && time <= stay.until && gapBetween(stay.mask.box, mask.box) < 3);
  for (const stay of beside.filter(({ until }) => until < Infinity)) {
    const afterwards = framesBetween(film.frameAt(stay.until + 0.5), film.frameAt(stay.until + 4));
    const later = best(afterwards, (other) => -film.clutterIn(other, mask.box))!;
    const open = roster.masksAt(film.timeOf(later)).reduce(without, mask);
    // Where only the top of a thing was sighted, its sides are larger but no wider.
    const most = widthOf(mask.box) < 1.35 * widthOf(stay.mask.box) ? 2.5 : 1.5;
    if (mask.area > most * stay.mask.area || open.area < 0.3 * mask.area) continue;
    if (film.clutterIn(later, mask.box) > 0.15 || (await isStillThere(film, open, frame, later))) continue;
    const both = filled(union(stay.mask, mask));
    const hasItsTint = paletteWithin(paletteOf(picture, mask), paletteOf(picture, stay.mask)) > 0.4;
    if (hasItsTint && convexityOf(both) > convexityOf(stay.mask) - 0.1) stay.mask = both;
    return true;
  }
  return false;
}
