import { gapBetween, grown, widthOf } from '../box.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import { boxAround, fingertipsOf, handSize } from '../hands/hand.ts';
import type { SpeedSample } from '../hands/speed.ts';
import { agreement, overlap, shareIn, type Mask } from '../mask.ts';
import { ramp } from '../numbers.ts';
import { paletteLikeness, paletteWithin } from '../palette.ts';
import { restlessness } from './dating.ts';
import { gripsOn } from './grips.ts';
import type { Move } from './move.ts';
import { adjoin, coincide, sharedPlace, type Sighting } from './sighting.ts';

export const LONGEST_CARRY_SECONDS = 30;

/** An arm that rests on a thing also makes it go and come back, and that must not crowd out a real move. */
export const PUT_BACK_SCORE = 0.5;

/** How much of the doubt about a match goes if a hand stopped at one end and then at the other. */
const HANDLED = 0.28;

/** Sightings in order of time, each marked down for what speaks against it in the others and in the hands. */
export function weighed(film: Film, sightings: readonly Sighting[], valleys: readonly SpeedSample[]): Sighting[] {
  const handled = sightings.filter((end) => end.alone && end.shade < 0.6 && gripsOn(film, end, valleys).length > 0);
  return sightings
    .map((sighting) => {
      // What an arriving object covers seems to leave, and what a leaving one uncovers seems to arrive.
      const overlaid = sightings.some(
        (other) =>
          other.kind !== sighting.kind &&
          coincide(other, sighting) &&
          other.score > 0.5 &&
          other.shade < 0.7 &&
          !isRimIn(sighting, other) &&
          other.mask.area > 1.15 * sighting.mask.area &&
          shareIn(sighting.mask, other.mask) > 0.75,
      );
      // What fingers put down and later took up again was seen twice, and each sight bears the other out.
      const again = handled.includes(sighting) ? (handled.find((other) => isOneStay(sighting, other))?.score ?? 0) : 0;
      const holder = Math.max(0, ...sightings.map((other) => (isRimIn(sighting, other) ? other.score : 0)));
      const score = Math.max(
        sighting.score + again * (1 - sighting.score),
        0.65 * familiarity(sighting, sightings),
        0.8 * holder,
      );
      const holds = sightings.some((other) => isRimIn(other, sighting));
      const stayed = holds || wasOnlyCovered(sighting, sightings);
      return { ...sighting, score: score * (stayed ? 0.25 : overlaid ? 0.5 : 1) * attendance(film, sighting) };
    })
    .sort((a, b) => a.firstNew - b.firstNew);
}

/**
 * A cup changes its looks when another goes into it or comes out, and so seems to go or come itself.
 * But its outline stays, and the other's rim shows at its top.
 */
function isRimIn(rim: Sighting, holder: Sighting): boolean {
  const [inner, outer] = [rim.mask.box, holder.mask.box];
  return (
    holder.traced > 0.85 &&
    rim.kind !== holder.kind &&
    coincide(rim, holder) &&
    rim.mask.area < 0.7 * holder.mask.area &&
    Math.abs(inner.left - outer.left) + Math.abs(inner.right - outer.right) < 0.3 * widthOf(outer) &&
    inner.top < outer.top &&
    inner.bottom > outer.top
  );
}

/** Whether an arrival is of what seemed to go when a thing was put on it, and shows again as that thing is taken off. */
function wasOnlyCovered(shown: Sighting, sightings: readonly Sighting[]): boolean {
  const coversOf = (end: Sighting): Sighting[] =>
    sightings.filter(
      (cover) =>
        cover.kind !== end.kind &&
        cover.score > Math.min(0.9, end.score) &&
        coincide(cover, end) &&
        overlap(cover.mask, end.mask) > 0 &&
        cover.mask.box.top < end.mask.box.top,
    );
  const takenOff = shown.kind === 'arrived' ? coversOf(shown) : [];
  const isItsGoing = (gone: Sighting): boolean =>
    gone.kind === 'left' &&
    gone.firstNew <= shown.lastOld &&
    agreement(gone.mask, shown.mask) > 0.6 &&
    coversOf(gone).some((put) => takenOff.some((taken) => isOneStay(put, taken)));
  return takenOff.length > 0 && sightings.some(isItsGoing);
}

/** Whether two sightings are the coming and the going of one thing at one place. */
function isOneStay(a: Sighting, b: Sighting): boolean {
  const [arrived, left] = a.kind === 'arrived' ? [a, b] : [b, a];
  return (
    a.kind !== b.kind &&
    arrived.firstNew <= left.lastOld &&
    agreement(a.mask, b.mask) > 0.7 &&
    paletteLikeness(a.palette, b.palette) > 0.85
  );
}

/** How surely the very thing that leaves was seen to be put there. */
function familiarity(sighting: Sighting, sightings: readonly Sighting[]): number {
  if (sighting.kind !== 'left') return 0;
  return Math.max(0, ...sightings.filter((other) => isOneStay(sighting, other)).map(({ score }) => score));
}

/** How far the nearest fingertips are from a mask, in sizes of their hand. Infinite with no hand. */
export const reachTo = (film: Film, frame: number, mask: Mask): number =>
  Math.min(...film.handsAt(frame).map((hand) => gapBetween(boxAround(fingertipsOf(hand)), mask.box) / handSize(hand)));

/**
 * 1 if fingers came to it as it changed. A hand that the detector missed counts for nothing either way,
 * but then the thing must be more than a speck, and have been seen alone and lying still, as no part of an arm is.
 */
function attendance(film: Film, sighting: Sighting): number {
  const { mask, lastOld, firstNew, alone, isolated, still } = sighting;
  const frames = framesBetween(film.shifted(lastOld, -0.3), film.shifted(firstNew, 0.3));
  // A hand that lies idle says nothing of where the other one went.
  const isAtWork = (frame: number): boolean =>
    film.handsAt(frame).some(({ landmarks }) => film.clutterIn(frame, boxAround(landmarks)) > 0.1);
  const watched = frames.filter(isAtWork).length / frames.length;
  const covered = Math.max(...frames.map((frame) => film.clutterIn(frame, grown(mask.box, 10))));
  // Fingers that only pass over it are there for less than this.
  const dwell = film.shifted(lastOld, 0.19) - lastOld;
  const reaches = frames.map((frame) => Math.min(1, reachTo(film, frame, mask))).sort((a, b) => a - b);
  const unreached = ramp(reaches[Math.min(dwell, reaches.length - 1)], 0.1, 0.4);
  const ifUnreached = Math.max(
    0.5 * watched,
    alone ? 0 : 0.35 * (1 - isolated),
    restlessness(film, sighting) * ramp(still, 0.9, 0.4),
    0.45 * ramp(mask.area, 300, 120),
  );
  return (1 - ifUnreached * unreached) * (0.3 + 0.7 * ramp(covered, 0.1, 0.3));
}

export const isPutBack = ({ left, arrived }: Omit<Move, 'score'>): boolean =>
  arrived !== undefined && sharedPlace(left, arrived) > 0.6;

/** A sighting much smaller than the other may show only some of its colours. */
export function colourLikeness(a: Sighting, b: Sighting): number {
  const [smaller, larger] = a.mask.area < b.mask.area ? [a, b] : [b, a];
  const asPart = larger.mask.area > 1.5 * smaller.mask.area ? 0.85 * paletteWithin(smaller.palette, larger.palette) : 0;
  return Math.max(asPart, paletteLikeness(a.palette, b.palette));
}

/** How alike two sightings look, from 0 to 1. */
export function resemblance(left: Sighting, arrived: Sighting): number {
  // Either may be partly hidden, as in a cup, so a difference of size alone rules nothing out.
  const size = 0.4 + 0.6 * ramp(Math.abs(Math.log(arrived.mask.area / left.mask.area)), 2.2, 0.8);
  return ramp(colourLikeness(left, arrived), 0.45, 0.85) * size;
}

/** What is covered in a stack seems to leave just where, and just when, what covers it arrives. */
export const apartness = (left: Sighting, arrived: Sighting): number => (adjoin(left, arrived) ? 0.7 : 1);

/** A shadow has much the colours of a white or grey thing. */
export const isShadowOfOther = (a: Sighting, b: Sighting): boolean =>
  Math.abs(a.shade - b.shade) > 0.7 && (a.shade > b.shade ? a : b).score < 0.5;

/** Every plausible guess that what left one place is what arrived in another. */
export function pairingsOf(film: Film, sightings: readonly Sighting[], valleys: readonly SpeedSample[]): Move[] {
  const grips = new Map(sightings.map((sighting) => [sighting, gripsOn(film, sighting, valleys)]));
  const others = sightings.filter(({ score }) => score > 0.35);
  const arrivals = sightings.filter(({ kind }) => kind === 'arrived');
  const pairings: Move[] = [];
  for (const left of sightings.filter(({ kind }) => kind === 'left')) {
    const latest = film.shifted(left.firstNew, LONGEST_CARRY_SECONDS);
    for (const arrived of arrivals.filter(({ lastOld, firstNew }) => firstNew > left.lastOld && lastOld <= latest)) {
      const ends = Math.sqrt(left.score * arrived.score) * Math.min(left.score, arrived.score) ** 0.2;
      const match =
        ends * resemblance(left, arrived) * timingOf(film, left, arrived, others) * apartness(left, arrived);
      // What clearly left or came must be accounted for, even by a sliver of its colour.
      const clearest = Math.max(...[left, arrived].map(({ alone, score }) => (alone ? score : 0.97 * score)));
      const need = isShadowOfOther(left, arrived)
        ? 0
        : ramp(clearest, 0.8, 1) * (0.1 + 0.17 * ramp(colourLikeness(left, arrived), 0.75, 0.85));
      // The hand stops beside its own sleeve too, so one end at least must look like a thing.
      const handled =
        Math.max(left.score, arrived.score) > 0.4 &&
        grips.get(left)!.some((pick) => grips.get(arrived)!.some((place) => place.time > pick.time));
      const score =
        match + Math.max(need, handled ? HANDLED * (0.5 + 0.5 * resemblance(left, arrived)) : 0) * (1 - match);
      if (match <= 0.12) continue;
      if (!isPutBack({ left, arrived })) pairings.push({ left, arrived, handled, score });
      // What is put back where it was shows as much of itself as before.
      else if (agreement(left.mask, arrived.mask) > 0.35)
        pairings.push({ left, arrived, score: Math.min(score, PUT_BACK_SCORE) });
    }
  }
  return pairings.sort((a, b) => b.score - a.score);
}

/** From 0 to 1: a carry takes more than an instant, and seldom more than a few seconds. */
function timingOf(film: Film, left: Sighting, arrived: Sighting, others: readonly Sighting[]): number {
  const least = Math.max(0, film.timeOf(arrived.lastOld) - film.timeOf(left.firstNew));
  const most = film.timeOf(arrived.firstNew) - film.timeOf(left.lastOld);
  const between = others.filter((other) => other.lastOld >= left.firstNew && other.firstNew <= arrived.lastOld);
  // A hand that was busy with something else in between had let go of this.
  const busy = between.some(({ score }) => score > 0.7);
  // If its own colour came or went meanwhile, however little of it, a long carry is likelier to be two.
  const split = between.some(
    (other) => (other.alone || other.score > 0.6) && other.shade < 0.7 && colourLikeness(left, other) > 0.6,
  );
  return (ramp(most, 0.15, 0.6) * (busy ? 0.7 : 1)) / (1 + (least / (split ? 4 : 12)) ** 1.5);
}
