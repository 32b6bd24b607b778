import { gapBetween, widthOf } from '../box.ts';
import { framesBetween } from '../footage/film.ts';
import { filled, overlap, union, without, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { paletteOf, paletteWithin } from '../palette.ts';
import { convexityOf } from '../shape.ts';
import { isStillThere } from './dating.ts';
import type { Site } from './objectness.ts';

/**
 * What seems to be an unmoved thing, but goes when the thing beside it is picked up, is more of that thing or its shadow.
 * Tells whether a mask is such, and if it has the thing's tint and rounds out its shape, adds it to the thing.
 */
export async function joinMoved(site: Site, mask: Mask): Promise<boolean> {
  const { film, roster, frame, picture } = site;
  const time = film.timeOf(frame);
  const stays = roster.entries.flatMap((entry) => entry.stays);
  const beside = stays.filter(
    (stay) => stay.from <= time && time <= stay.until && gapBetween(stay.mask.box, mask.box) < 3,
  );
  for (const stay of beside.filter(({ until }) => until < Infinity)) {
    // What was put in front of it meanwhile may have to go first.
    const screens = stays.filter((other) => other.until > stay.until && overlap(other.mask, mask) > 0);
    const views = [stay, ...screens].flatMap(({ until }) => (until < Infinity ? viewAfter(site, mask, until) : []));
    const { later, open } = views.find((view) => view.open.area > 0.5 * mask.area) ?? views[0];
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

/** The clearest frame soon after a time, and the part of a mask that no known thing covers in it. */
function viewAfter({ film, roster }: Site, mask: Mask, time: number): { later: number; open: Mask } {
  const frames = framesBetween(film.frameAt(time + 0.5), film.frameAt(time + 4));
  const later = best(frames, (frame) => -film.clutterIn(frame, mask.box))!;
  return { later, open: roster.masksAt(film.timeOf(later)).reduce(without, mask) };
}
