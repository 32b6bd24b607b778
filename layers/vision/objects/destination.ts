import { distance, encloses, gapBetween, grown, longSideOf } from '../box.ts';
import { edgedShare } from '../edges.ts';
import type { Film } from '../footage/film.ts';
import type { SpeedSample } from '../hands/speed.ts';
import { agreement, centreOf, movedBy, shareIn, type Mask } from '../mask.ts';
import { best, ramp } from '../numbers.ts';
import { paletteOf } from '../palette.ts';
import { unchangedShare } from './dating.ts';
import type { Glimpse } from './follow.ts';
import { LIKELY, type Move } from './move.ts';
import { apartness, isPutBack, PUT_BACK_SCORE, reachTo, resemblance } from './pairing.ts';
import { adjoin, isCertain, type Sighting } from './sighting.ts';

const ERRAND_SECONDS = 5;
/** In a thing's own sizes a second. */
const FLYING = 8;

/** Follows a track until it reaches one of the arrivals or ends. Gives nothing if the thing never got under way. */
export async function trackedMove(
  film: Film,
  left: Sighting,
  track: AsyncIterable<Glimpse>,
  arrivals: readonly Sighting[],
): Promise<Move | undefined> {
  const [origin, size] = [centreOf(left.mask), longSideOf(left.mask.box)];
  const isAway = ({ centre, mask }: Glimpse): boolean =>
    distance(centre, origin) > Math.max(12, 0.5 * size) && shareIn(mask, left.mask) < 0.5;
  const alike = arrivals.filter(
    (arrived) => arrived.lastOld < film.shifted(left.firstNew, ERRAND_SECONDS) && resemblance(left, arrived) > 0.7,
  );
  const isOutdone = ({ score, firstNew }: Sighting): boolean =>
    alike.some((later) => later.firstNew > firstNew && later.score > 2 * score);
  const glimpses: Glimpse[] = [];
  for await (const glimpse of track) {
    glimpses.push(glimpse);
    const setOff = glimpses.find(isAway);
    if (!setOff) {
      if (glimpse.frame > film.shifted(left.firstNew, 0.6)) return undefined;
      continue;
    }
    const fitOf = ({ mask }: Sighting): number =>
      Math.max(agreement(glimpse.mask, mask), 0.4 * shareIn(mask, glimpse.mask));
    const stillFor = film.timeOf(glimpse.frame) - film.timeOf(restingSince(glimpses));
    const isResting = stillFor > 0.3;
    // A thing in the hand passes over many scraps, so it must come to rest on one of those.
    const isScrap = (end: Sighting): boolean =>
      end.score < (end.alone ? 0.25 : 0.45) || end.mask.area < 0.1 * glimpse.mask.area || isOutdone(end);
    const hasReached = (arrived: Sighting): boolean =>
      arrived.firstNew >= setOff.frame &&
      glimpse.frame > arrived.lastOld &&
      fitOf(arrived) > 0.3 &&
      // The inside of a container may darken a thing past knowing.
      (resemblance(left, arrived) > 0.15 || (isResting && arrived.alone && arrived.score > 0.7));
    const arrived = best(arrivals.filter(hasReached), (end) => fitOf(end) * (0.01 + resemblance(left, end)));
    const isPast =
      arrived && glimpse.frame >= arrived.firstNew && (!isScrap(arrived) || glimpse.frame === film.lastFrame);
    // Or the hand only slows down, on its way to a likelier place.
    if (arrived && (isPast || (isResting && (stillFor > 0.8 || !isOutdone(arrived))))) {
      const score =
        Math.sqrt(left.score * Math.max(left.score, arrived.score)) *
        (0.7 + 0.45 * resemblance(left, arrived)) *
        apartness(left, arrived);
      return { left, arrived, score: Math.min(isPutBack({ left, arrived }) ? PUT_BACK_SCORE : 1, score), glimpses };
    }
    if (stillFor > 0.6 && isAlone(film, glimpse)) break;
  }
  return glimpses.filter(isAway).length < 2 ? undefined : endOfTrack(film, left, glimpses, arrivals);
}

/** An arrival that no change of the resting scene showed. */
export const arrivalOf = (left: Sighting, frame: number, mask: Mask): Sighting => ({
  ...left,
  kind: 'arrived',
  frame,
  emptyFrame: left.frame,
  mask,
  lastOld: frame - 1,
  firstNew: frame,
});

const isAlone = (film: Film, { frame, mask }: Glimpse): boolean =>
  film.clutterIn(frame, grown(mask.box, 0.25 * longSideOf(mask.box))) < 0.1;

/** The frame from which the object has been where it is now. */
function restingSince(glimpses: readonly Glimpse[]): number {
  const last = glimpses[glimpses.length - 1];
  const reach = Math.max(2, 0.12 * longSideOf(last.mask.box));
  return glimpses[glimpses.findLastIndex(({ centre }) => distance(centre, last.centre) > reach) + 1].frame;
}

/** A track that reached no known arrival came to rest unnoticed, went out of sight, or was still under way at the end. */
async function endOfTrack(
  film: Film,
  left: Sighting,
  glimpses: readonly Glimpse[],
  arrivals: readonly Sighting[],
): Promise<Move | undefined> {
  const last = glimpses[glimpses.length - 1];
  const { frame, mask } = last;
  const stillSince = restingSince(glimpses);
  const rested = film.timeOf(frame) - film.timeOf(stillSince) > (frame === film.lastFrame ? 0.05 : 0.5);
  const atEdge = !encloses(grown(film.whole, -0.5 * longSideOf(left.mask.box)), mask.box);
  // A thing slows down before it is put in or behind another.
  const before = glimpses[glimpses.length - 2];
  const speed = distance(last.centre, before.centre) / (film.timeOf(frame) - film.timeOf(before.frame));
  const isFlying = speed > FLYING * longSideOf(left.mask.box);
  if (!rested && (frame === film.lastFrame || atEdge || isFlying)) return { left, score: 0.55 * left.score, glimpses };
  // The tracker may have jumped to something that was there all along.
  if ((await unchangedShare(film, mask, frame, left.frame)) > 0.6) return undefined;

  // Or to what was put on it.
  const isOnIt = (cover: Sighting): boolean =>
    cover.score > 0.5 && adjoin(cover, left) && shareIn(mask, cover.mask) > 0.6;
  const isAbove = Math.abs(last.centre[0] - centreOf(left.mask)[0]) < 0.4 * longSideOf(left.mask.box);
  if (isAbove && arrivals.some(isOnIt)) return undefined;

  // Or to the look-alike that the thing stood on.
  const wasBeneath = (known: Sighting): boolean =>
    known.firstNew <= left.lastOld &&
    known.score > 0.5 &&
    shareIn(mask, known.mask) > 0.7 &&
    shareIn(left.mask, known.mask) < 0.5;
  if (gapBetween(mask.box, left.mask.box) < 0.5 * longSideOf(left.mask.box) && arrivals.some(wasBeneath))
    return undefined;

  const picture = await film.picture(frame);
  const palette = paletteOf(picture, mask);
  const alone = isAlone(film, last);
  const arrived = { ...arrivalOf(left, frame, mask), palette, alone, lastOld: stillSince - 1 };
  // A part of a machine or a sleeve can be tracked too, but it is never let go and no fingers hold it.
  const handled = glimpses.some((glimpse) => reachTo(film, glimpse.frame, glimpse.mask) < 0.2);
  // Nor has a patch of a lid or a cloth an edge all round.
  const outlined = 0.5 + 0.5 * ramp(edgedShare(picture, mask), 0.4, 0.7);
  const trust = rested ? 0.65 * outlined * (atEdge ? 0.8 : 1) * (alone ? 1 : handled ? 0.8 : 0.6) : 0.45;
  return { left, arrived, hidden: !rested, score: left.score * trust, glimpses };
}

/**
 * A small thing may be shut in the fist all the way, and then dropped into something.
 * For each that clearly left, this guesses that it went where the hand next slowed down with nothing to show for it.
 */
export function unseenMoves(
  film: Film,
  sightings: readonly Sighting[],
  pairings: readonly Move[],
  valleys: readonly SpeedSample[],
): Move[] {
  const paired = new Set(pairings.flatMap(({ left, arrived = left, score }) => (score > 0.6 ? [left, arrived] : [])));
  return sightings
    .filter((left) => left.kind === 'left' && isCertain(left) && !paired.has(left))
    .flatMap((left) => {
      const [origin, size] = [centreOf(left.mask), longSideOf(left.mask.box)];
      const [from, until] = [film.timeOf(left.firstNew), film.timeOf(left.firstNew) + ERRAND_SECONDS];
      const stop = valleys.find(({ time, grip }) => time > from && time < until && distance(grip, origin) > 1.5 * size);
      if (!stop) return [];
      const mask = movedBy(left.mask, [stop.grip[0] - origin[0], stop.grip[1] - origin[1]]);
      if (!encloses(grown(film.whole, -size / 2), mask.box)) return [];
      const frame = film.frameAt(stop.time);
      const isThere = (other: Sighting): boolean =>
        other.lastOld <= film.shifted(frame, 0.5) &&
        other.firstNew >= film.shifted(frame, -0.5) &&
        distance(centreOf(other.mask), stop.grip) < 1.5 * size;
      if ([...paired].some(isThere)) return [];
      return [{ left, arrived: arrivalOf(left, frame, mask), hidden: true, score: LIKELY + 0.03 }];
    });
}
