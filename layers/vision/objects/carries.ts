import { distance, longSideOf } from '../box.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import type { SpeedSample } from '../hands/speed.ts';
import type { HandCurve } from '../keyframes.ts';
import { centreOf } from '../mask.ts';
import { best } from '../numbers.ts';
import type { Move } from './move.ts';
import { reachTo } from './pairing.ts';
import type { Roster } from './roster.ts';
import type { Carry, Waypoint } from './scene.ts';
import type { Sighting } from './sighting.ts';

/** However unlike its two ends look, what one hand took up and then set down is fairly sure to be one thing. */
const HANDLED_CERTAINTY = 0.6;
/** Low enough that the plan doubts the step. */
const UNPROVEN_CERTAINTY = 0.5;

/** Gives each move its times and its thing, and enters both in the roster. */
export function carriesOf(
  film: Film,
  hands: readonly HandCurve[],
  valleys: readonly SpeedSample[],
  moves: readonly Move[],
  roster: Roster,
): Carry[] {
  let placedAt = 0;
  return moves.map((move, index) => {
    const { left, arrived, hidden, uncovered, glimpses } = move;
    const pickedAt = momentOf(film, valleysAt(valleys, left, arrived), left, placedAt);
    const { entry, stay } = roster.pickUp(left, pickedAt);
    placedAt = Math.max(
      pickedAt + 0.01,
      arrived ? momentOf(film, valleysAt(valleys, arrived, left), arrived, pickedAt) : 0,
    );
    const tracked = glimpses?.map(({ frame, centre, mask }) => ({ time: film.timeOf(frame), point: centre, mask }));
    const to = arrived && roster.putDown(entry, arrived, placedAt, hidden);
    if (uncovered) roster.uncover(entry, uncovered);
    return {
      thing: entry.id,
      from: stay,
      frameBefore: left.frame,
      to,
      path: tracked ?? handPath(hands, left, pickedAt, placedAt),
      certainty: certaintyOf(film, move),
      held:
        arrived !== undefined &&
        !hidden &&
        staysInHand(film, arrived, moves[index + 1]?.left.lastOld ?? film.lastFrame),
    };
  });
}

function certaintyOf(film: Film, { left, arrived = left, hidden, handled, score }: Move): number {
  if (handled && !hidden) return Math.max(score, HANDLED_CERTAINTY);
  // A sleeve or a part of a machine can be tracked as well as a thing, but it is a poor likeness of one at an end.
  const isTouched = ({ mask, lastOld, firstNew }: Sighting): boolean =>
    framesBetween(lastOld, firstNew).some((frame) => reachTo(film, frame, mask) < 0.2);
  const isUnproven = Math.min(left.score, arrived.score) < 0.5 && !isTouched(left) && !isTouched(arrived);
  return isUnproven ? Math.min(score, UNPROVEN_CERTAINTY) : score;
}

const isAt = ({ mask }: Sighting, { grip }: SpeedSample): boolean =>
  distance(grip, centreOf(mask)) < 20 + longSideOf(mask.box);

/** The stops of a hand at one end of a move, less those that are nearer to the other. */
function valleysAt(valleys: readonly SpeedSample[], end: Sighting, other?: Sighting): SpeedSample[] {
  const [here, there] = [centreOf(end.mask), other && centreOf(other.mask)];
  const isNearer = ({ grip }: SpeedSample): boolean =>
    !there || distance(grip, here) < distance(grip, there) + 0.5 * longSideOf(end.mask.box);
  return valleys.filter((valley) => isAt(end, valley) && isNearer(valley));
}

/**
 * When a thing was picked or placed: the valley of hand speed at it, or else the middle of the time it was hidden.
 * `after` is the moment of the pick or the placing before this one.
 */
function momentOf(film: Film, valleys: readonly SpeedSample[], sighting: Sighting, after: number): number {
  const [from, until] = [sighting.lastOld, sighting.firstNew].map((frame) => Math.max(after, film.timeOf(frame)));
  // An arm may hide the place long after a pick, or long before a placing.
  const guess =
    sighting.kind === 'left' ? Math.min((from + until) / 2, from + 1) : Math.max((from + until) / 2, until - 1);
  const near = valleys.filter(
    (valley) =>
      valley.time > Math.max(after + 0.05, from - 0.3) &&
      valley.time < until + 0.3 &&
      Math.abs(valley.time - guess) < 1.5,
  );
  return best(near, ({ time }) => -Math.abs(time - guess))?.time ?? guess;
}

/** The way of the hand that picked a thing up, if that hand was detected. */
function handPath(hands: readonly HandCurve[], left: Sighting, from: number, until: number): Waypoint[] {
  const hand = hands.find(({ curve }) =>
    curve.some((sample) => Math.abs(sample.time - from) < 0.3 && isAt(left, sample)),
  );
  return (hand?.curve ?? [])
    .filter(({ time }) => time >= from && time <= until)
    .map(({ time, grip }) => ({ time, point: grip }));
}

/** Whether an arm touches a thing from its arrival until a later frame, with no fingers seen away from it. */
function staysInHand(film: Film, { mask, alone, firstNew }: Sighting, until: number): boolean {
  if (alone) return false;
  const reaches = framesBetween(firstNew, Math.max(firstNew, until))
    .map((frame) => reachTo(film, frame, mask))
    .filter(Number.isFinite);
  return reaches.length > 0 ? reaches.every((reach) => reach < 0.2) : film.timeOf(until) - film.timeOf(firstNew) < 1;
}
