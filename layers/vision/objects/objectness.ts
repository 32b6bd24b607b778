import { areaOf, gapBetween, grown, isIn, longSideOf } from '../box.ts';
import { differs, differsByShade, shiftedShare, unlikeness } from '../difference.ts';
import { edgeAt, edgedShare, outlineOf } from '../edges.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import { centreOf, deepestIn, dilated, filled, partOf, shareIn, shareOf, without, type Mask } from '../mask.ts';
import { ramp } from '../numbers.ts';
import { coreOf, paletteLikeness, paletteOf, type Colour } from '../palette.ts';
import type { Picture } from '../picture.ts';
import { convexityOf } from '../shape.ts';
import { shareInView, swingAt } from './camera.ts';
import type { Eyes } from './eyes.ts';
import type { Segment } from './look.ts';
import type { Roster } from './roster.ts';
import { sidesReached } from './table.ts';
import { isSurface, type Whole } from './whole.ts';

/** A place where a thing left or arrived, in a frame that shows it empty. */
export interface Site extends Eyes {
  readonly roster: Roster;
  readonly place: Mask;
  readonly frame: number;
  readonly picture: Picture;
  /** The commonest colour about the place. */
  readonly surface: Colour;
  /** The commonest colour of the whole area worked in. */
  readonly table: Colour;
  /** What stands behind the table. */
  readonly backdrop: readonly Mask[];
}

/** From 0 to 1: how much a reading looks like a thing on the table that is not yet known. */
export function objectness(site: Site, { mask, quality, cutOff }: Segment): number {
  const { film, body, picture, place, frame } = site;
  const sides = sidesReached(mask, film.whole);
  // What runs out of the top of the picture stands behind the table.
  const scenery = cutOff || sides.includes('top') || sides.length > 1 || mask.area > 0.2 * areaOf(film.whole);
  if (scenery || quality < 0.5 || mask.area < Math.max(MIN_OBJECT_AREA, 0.15 * place.area)) return 0;
  // A hand that is half out of the picture is seldom detected.
  if (sides.length > 0 && body.skinIn(picture, mask) > 0.6) return 0;
  // A known thing may lie on a new one, but makes up only a small part of it.
  const known = site.roster
    .masksAt(film.timeOf(frame))
    .filter((other) => gapBetween(other.box, mask.box) < 3 && !isMoreOf(site, mask, quality, other));
  if ([...known, ...site.backdrop].some((other) => shareIn(mask, other) > 0.4)) return 0;

  const isTable = (x: number, y: number): boolean =>
    unlikeness(picture.data, (y * picture.width + x) * 3, site.table, 0) < 1.5;
  if (mask.area > 0.05 * areaOf(film.whole) && shareOf(coreOf(mask), isTable) > 0.35) return 0;
  // A gap between things borrows their edges, and what the picture cuts off has none there.
  const inner = grown(film.whole, -2);
  const ownOutline = known.reduce(
    (outline, other) => without(outline, dilated(other, 3, grown(other.box, 3))),
    partOf(outlineOf(mask), (x, y) => isIn(inner, [x, y])),
  );
  // A white plate on a white table has a faint edge, which will do if SAM is quite sure of it.
  const faintest = 0.4 - 0.2 * ramp(quality, 0.9, 0.95);
  const edged = shareOf(ownOutline, (x, y) => edgeAt(picture, x, y, 2) > faintest);
  // What could be the table or a shadow on it must be a fair size, compact, and have a clear edge nearly all round.
  const distinct =
    shareOf(coreOf(mask), (x, y) => isSurface(picture, x, y, site.surface)) > 0.6
      ? ramp(edged, 0.65, 0.9) *
        ramp(quality, 0.75, 0.88) *
        ramp(mask.area / place.area, 0.4, 0.7) *
        ramp(convexityOf(mask), 0.8, 0.92)
      : ramp(edged, 0.35, 0.8);
  const thick = ramp(deepestIn(filled(mask)).depth / longSideOf(mask.box), 0.03, 0.08);
  return ramp(quality, 0.5, 0.85) * distinct * thick * (1 - body.handIn(frame, picture, mask));
}

/** SAM may have given only a part of a tray when it was asked about its other end. */
function isMoreOf({ roster, picture }: Site, mask: Mask, quality: number, known: Mask): boolean {
  return (
    quality > 0.9 &&
    mask.area > 1.15 * known.area &&
    shareIn(known, mask) > 0.85 &&
    roster.entries.some(({ stays: [first] }) => first.mask === known && first.until === Infinity) &&
    convexityOf(mask) > 0.95 &&
    paletteLikeness(paletteOf(picture, without(mask, known)), paletteOf(picture, known)) > 0.8
  );
}

const MOST_LEAN = 16;
const CHECKED_SECONDS = [-20, -12, -8, -5, -2, 2, 5, 8, 12, 20];

/**
 * Whether a mask looks the same at other times too, as an arm and its shadow do not.
 * What gets something put in it or on it may change its looks, so only the past counts for that.
 */
export async function lasts(site: Site, { mask, shade }: Whole, isSupport: boolean): Promise<boolean> {
  const { film, roster, picture } = site;
  const seconds = CHECKED_SECONDS.filter((shift) => !isSupport || shift < 0);
  const cameWithAMove =
    shade > 0.3 ||
    roster.entries.some(({ stays }) =>
      stays.slice(1).some((stay) => stay.from < film.timeOf(site.frame) && gapBetween(stay.mask.box, mask.box) < 4),
    );
  let [same, changed] = [0, 0];
  for (const frame of new Set([film.firstFrame, ...seconds.map((shift) => film.shifted(site.frame, shift))])) {
    const open = roster.masksAt(film.timeOf(frame)).reduce(without, mask);
    if (frame === site.frame || open.area < 0.3 * mask.area || shareInView(film, frame, open) < 0.7) continue;
    // The steadied picture holds the table still, and a tall thing leans as the camera moves.
    const lean = Math.min(MOST_LEAN, Math.round(0.2 * swingAt(film, centreOf(mask), site.frame, frame)));
    if (lean > 2 && shiftedShare(picture, await film.picture(frame), open, lean) > 0.5) same++;
    if (lean > 2 || film.clutterIn(frame, mask.box) > 0.15) continue;
    const then = await film.picture(frame);
    const isOther = (x: number, y: number): boolean =>
      differs(then, picture, x, y, 1.5) && (shade > 0.3 || !differsByShade(then, picture, x, y));
    const isOutlined = edgedShare(then, open) > 0.6 * edgedShare(picture, open);
    if (isOutlined && shareOf(open, isOther) < 0.4) same++;
    // What was not there at the start came with a moved thing, unless a hand hid it.
    else if (frame === film.firstFrame && cameWithAMove) return false;
    else changed++;
  }
  return same >= changed && film.clutterIn(site.frame, mask.box) < 0.5;
}
