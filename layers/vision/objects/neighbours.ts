import { areaOf, around, distance, gapBetween, grown, longSideOf, windowAbout, type XY } from '../box.ts';
import { unlikeness } from '../difference.ts';
import { edgeAt } from '../edges.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import {
  agreement,
  centreOf,
  deepestIn,
  dilated,
  eroded,
  filled,
  has,
  holds,
  maskOf,
  overlap,
  partOf,
  shareIn,
  shareOf,
  union,
  type Mask,
} from '../mask.ts';
import { best, ramp } from '../numbers.ts';
import { paletteLikeness, paletteOf, type Colour } from '../palette.ts';
import { convexityOf, footOf } from '../shape.ts';
import { joinMoved } from './join-moved.ts';
import type { Eyes } from './eyes.ts';
import type { Look, Segment } from './look.ts';
import { lasts, objectness, type Site } from './objectness.ts';
import type { Roster } from './roster.ts';
import { stayAt, type Carry } from './scene.ts';
import type { Sighting } from './sighting.ts';
import { partedSpotsIn, spotsIn, withoutSpot, type Spot } from './spots.ts';
import { backdropIn, isBare, surfaceUnder } from './table.ts';
import { isShadow, isSurface, wholeAt, type Choice, type Whole } from './whole.ts';

const MOST_PROMPTS = 12;
const MIN_OBJECTNESS = 0.33;

/** Adds to the roster the unmoved things under the place where a thing left or arrived, and those about where it arrived. */
export async function survey(
  eyes: Eyes,
  roster: Roster,
  table: Colour,
  { thing, to }: Carry,
  sighting: Sighting,
): Promise<void> {
  const { film } = eyes;
  const { kind, mask: place } = sighting;
  const frame = emptiestFrame(film, roster, sighting);
  const picture = await film.picture(frame);
  const surface = surfaceUnder(picture, place, table);
  if (kind === 'left' && isBare(picture, place, surface)) return;
  const foot = footOf(place);
  const isHeldUp = (time: number, share: number): boolean =>
    roster.masksAt(time, thing).some((other) => shareIn(foot, other) > share);
  if (isHeldUp(film.timeOf(frame), 0.6)) return;

  const backdrop = backdropIn(picture, surface, place);
  const site: Site = { ...eyes, roster, place, frame, picture, surface, table, backdrop };
  const standingOut = standingOutIn(site);
  if (!isHeldUp(film.timeOf(frame), 0.4)) await searchBeneath(site, standingOut, kind === 'arrived');
  if (kind === 'left' || isHeldUp(film.timeOf(sighting.firstNew), 0.6)) return;
  await searchBeside(site, standingOut, thing);
  const known = roster.masksAt(film.timeOf(frame)).map((mask) => dilated(mask, 3, film.whole));
  const isUnknown = (x: number, y: number): boolean => has(standingOut, x, y) && !known.some((mask) => has(mask, x, y));
  const stay = roster.entries.flatMap(({ stays }) => stays).find((stay) => stay === to);
  if (stay && shareOf(foot, isUnknown) > 0.5) stay.onUnknown = true;
}

/** Any frame will do in which the place is empty, so this is the one where the arm hides least around it. */
function emptiestFrame(film: Film, roster: Roster, { mask, kind, emptyFrame }: Sighting): number {
  const covering = (frame: number): Mask[] =>
    roster.masksAt(film.timeOf(frame)).filter((other) => overlap(other, mask) > 0);
  const allowed = covering(emptyFrame);
  const frames = framesBetween(emptyFrame, film.shifted(emptyFrame, kind === 'arrived' ? -15 : 15)).filter(
    (frame, index) => index % 2 === 0 && covering(frame).every((other) => allowed.includes(other)),
  );
  const [near, wide] = [1, 3].map((sizes) => grown(mask.box, sizes * longSideOf(mask.box)));
  const away = (frame: number): number => Math.abs(film.timeOf(frame) - film.timeOf(emptyFrame));
  return (
    best(frames, (frame) => -(film.clutterIn(frame, near) + film.clutterIn(frame, wide) + 0.001 * away(frame))) ??
    emptyFrame
  );
}

/** The pixels that are unlike the table and its shadows, or crossed by edges, and in no known thing or backdrop. */
function standingOutIn({ film, roster, frame, picture, surface, backdrop }: Site): Mask {
  const unlike = maskOf(film.whole, (x, y) => !isSurface(picture, x, y, surface) || edgeAt(picture, x, y) > 0.6);
  const known = [...roster.masksAt(film.timeOf(frame)), ...backdrop].map((mask) => dilated(mask, 4, film.whole));
  return partOf(eroded(dilated(unlike, 2, film.whole), 3), (x, y) => !known.some((mask) => has(mask, x, y)));
}

async function searchBeneath(site: Site, standingOut: Mask, arriving: boolean): Promise<void> {
  const { place } = site;
  const foot = footOf(place);
  const [x, y] = centreOf(foot);
  const points: XY[] = [[x, y], [x, (y + 2 * foot.box.bottom) / 3], centreOf(place)];
  const isUnder = (mask: Mask): boolean =>
    mask.area > 0.4 * place.area && overlap(foot, filled(mask)) > 0.15 * foot.area;
  const patch = spotsIn(standingOut).find(({ piece }) => isUnder(piece))?.piece;
  const { choice } = await identify(site, points, patch, isUnder);
  if (choice) await enter(site, await sharpened(site, choice), arriving);
}

/** Asked for what lies under a place, SAM will stretch a neighbour to reach it. Asked about that thing alone, it does not. */
async function sharpened(site: Site, rough: Whole): Promise<Whole> {
  if (rough.quality > 0.75) return rough;
  const isSame = (mask: Mask): boolean => agreement(mask, rough.mask) > 0.7;
  const { choice } = await identify(site, [deepestIn(rough.mask).point], undefined, isSame);
  return choice && choice.quality > rough.quality ? choice : rough;
}

/** Looks at what stands out from the table, nearest first, until the rest are too far to matter. */
async function searchBeside(site: Site, standingOut: Mask, thing: string): Promise<void> {
  const { film, roster, frame, place } = site;
  const [centre, size] = [centreOf(place), longSideOf(place.box)];
  const leastDepth = 0.25 * deepestIn(place).depth;
  const spotsWorthTrying = (region: Mask): Spot[] => partedSpotsIn(region).filter(({ depth }) => depth >= leastDepth);
  let unexplained = standingOut;
  for (let prompt = 0; prompt < MOST_PROMPTS; prompt++) {
    // A thing at the table's edge runs into whatever stands out behind it, so the near parts come first.
    const near = spotsWorthTrying(partOf(unexplained, (x, y) => distance([x, y], centre) < 2.2 * size));
    const spot = best(
      near.length > 0 ? near : spotsWorthTrying(unexplained),
      ({ point, depth }) => 2 * depth - distance(point, centre),
    );
    const nearest = Math.min(
      ...roster.masksAt(film.timeOf(frame), thing).map((mask) => gapBetween(mask.box, place.box)),
    );
    if (!spot || gapBetween(spot.piece.box, place.box) > 1.5 * (nearest + size)) break;
    // A patch of scenery may come near with one corner, while the thing at its middle is far off.
    if (distance(spot.point, centre) > 1.5 * nearest + 2.5 * size + spot.depth) break;
    unexplained = withoutSpot(unexplained, spot, await searchAt(site, spot));
  }
}

/** Enters the thing at a spot, if there is one. Gives the masks that need no more prompts. */
async function searchAt(site: Site, spot: Spot): Promise<Mask[]> {
  const { film, roster, frame, place } = site;
  const moved = roster.entries.flatMap((entry) =>
    entry.stays[0].until < Infinity ? (stayAt(entry, film.timeOf(frame))?.mask ?? []) : [],
  );
  // SAM may draw one line round two things that stand close. What really holds a moved thing is found beneath that.
  const isOneThing = (mask: Mask): boolean =>
    holds(filled(mask), spot.point) && !moved.some((known) => shareIn(known, mask) > 0.5);
  const { choice, readings } = await identify(site, [spot.point], spot.piece, isOneThing);
  if (choice) await enter(site, choice, false);
  // SAM's outline of the table often takes in what stands on it.
  const isTable = (mask: Mask): boolean => shareOf(mask, (x, y) => isSurface(site.picture, x, y, site.surface)) > 0.5;
  const isScenery = ({ quality, cutOff, mask }: Whole): boolean =>
    quality > 0.7 && (cutOff || mask.area > 6 * place.area) && !isTable(mask);
  return (choice ? [choice] : readings.filter(isScenery)).map(({ mask }) => mask);
}

/** The object that the points show, if they show one. `patch` is what stands out from the table there. */
async function identify(
  site: Site,
  points: XY[],
  patch: Mask | undefined,
  wanted: (mask: Mask) => boolean,
): Promise<Choice> {
  const { film, looks, frame, place } = site;
  const fitOf = (segment: Segment): number => {
    const fit = objectness(site, segment);
    if (fit < MIN_OBJECTNESS || !wanted(segment.mask)) return 0;
    // A thing of several colours is likelier to be all that stands out there than one of its parts.
    return fit * (patch ? 0.75 + 0.25 * ramp(agreement(segment.mask, patch), 0.5, 0.75) : 1);
  };
  const hints = patch && areaOf(patch.box) < 0.3 * areaOf(film.whole) ? [patch.box] : [];
  const ask = (look: Look): Promise<Choice> => wholeAt(look, site.picture, site.surface, { points, hints, fitOf });
  const side = 2 * longSideOf(place.box);
  const look = await looks.at(
    frame,
    hints.reduce(around, windowAbout(points[0], { width: side, height: side }, film.canvas)),
    0.4,
  );
  const close = await ask(look);
  // A tray may be larger than the window. So is the table, but that fills it.
  const spill = close.readings.find(
    ({ cutOff, quality, mask }) => cutOff && quality > 0.6 && mask.area < 0.55 * areaOf(look.window) && wanted(mask),
  );
  const wide = spill && (await ask(await looks.at(frame, spill.mask.box, 0.8)));
  return wide && (wide.choice?.worth ?? 0) > (close.choice?.worth ?? 0) ? wide : close;
}

/** Adds a thing to the roster, unless it is a passing one or more of a known one. */
async function enter(site: Site, choice: Whole, isSupport: boolean): Promise<void> {
  const { film, roster, picture, surface } = site;
  if (isShadow(picture, surface, choice) || !(await lasts(site, choice, isSupport))) return;
  // A box prompt takes in a rim of table, which would make things that touch seem stacked.
  const core = eroded(filled(choice.mask), 3);
  const mask = partOf(
    filled(choice.mask),
    (x, y) => has(core, x, y) || unlikeness(picture.data, (y * picture.width + x) * 3, surface, 0) > 0.5,
  );
  if (mask.area === 0 || (await joinMoved(site, mask))) return;
  // SAM may give a bowl's inside first and its wall later, or a tray's compartments one by one.
  const isOneWith = (other: Mask): boolean =>
    paletteLikeness(paletteOf(picture, mask), paletteOf(picture, other)) > 0.7 &&
    convexityOf(union(mask, other)) > (Math.max(mask.area / other.area, other.area / mask.area) > 3 ? 0.83 : 0.93);
  const known = roster.entries
    .map(({ stays }) => stays[0])
    .find(
      (stay) =>
        stay.until === Infinity &&
        overlap(dilated(mask, 3, film.whole), stay.mask) > 0.1 * mask.area &&
        isOneWith(stay.mask),
    );
  if (known) known.mask = filled(union(mask, known.mask));
  else roster.add(mask, site.frame).shadowy = choice.fit < 0.9 * choice.shade;
}
