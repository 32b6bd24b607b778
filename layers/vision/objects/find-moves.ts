import type { ModelStore } from '../../../models/load.ts';
import { distance, longSideOf } from '../box.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import type { SpeedSample } from '../hands/speed.ts';
import { agreement, centreOf } from '../mask.ts';
import { paletteWithin } from '../palette.ts';
import { Tracker } from '../sam/tracker.ts';
import { hasSwung, swingAt } from './camera.ts';
import { bestSequence, explains } from './choose.ts';
import { bracketsOf, type Bracket } from './clear-frames.ts';
import { parted, withoutOtherThing } from './compound.ts';
import { trackedMove, unseenMoves } from './destination.ts';
import type { Eyes } from './eyes.ts';
import { follow } from './follow.ts';
import { bracketsAtGrips } from './grips.ts';
import { impliedEnds } from './implied.ts';
import { mended } from './mend.ts';
import type { Move } from './move.ts';
import { explain, lastToTrack, type Tracking } from './moves.ts';
import { isPutBack, pairingsOf, reachTo, weighed } from './pairing.ts';
import { wholeEnds } from './parts.ts';
import { withMissedMoves } from './recover.ts';
import { coincide, sharedPlace, type Sighting } from './sighting.ts';
import { findCounterparts, findSightings, withoutRepeats } from './sightings.ts';
import { interruptionsIn, stopoverOf } from './stopover.ts';
import { uncoveredMoves } from './uncover.ts';

export interface MoveOptions {
  readonly tracking: Tracking;
  readonly onProgress: (share: number) => void;
}

export interface Moves {
  /** In order of time. */
  readonly moves: readonly Move[];
  /** Everything that seemed to come or go, whether or not a move explains it. */
  readonly sightings: readonly Sighting[];
}

const CONVINCING = 0.75;

/** What left where, and where it went. */
export async function findMoves(
  eyes: Eyes,
  valleys: readonly SpeedSample[],
  models: ModelStore,
  { tracking, onProgress }: MoveOptions,
): Promise<Moves> {
  const { film, looks, stretch } = eyes;
  const brackets = await stretch.step('bracket', () => bracketsOf(film));
  const settled = await findSightings(eyes, brackets, [], (share) => onProgress(0.7 * share));
  const gripped = await stretch.step('grip', () => (hasSwung(film) ? bracketsAtGrips(film, settled, valleys) : []));
  const found = await findSightings(eyes, gripped, settled, () => {});
  const all = await withCounterparts(eyes, brackets, found, valleys);
  const pieces = (await stretch.steps('part', all, (sighting) => parted(film, sighting))).flat();
  const single = await stretch.steps('pare', pieces, (sighting) => withoutOtherThing(film, sighting, pieces));
  const seen = await stretch.step('weigh', () => weighed(film, withoutRepeats(single), valleys));
  const interruptions = interruptionsIn(pairingsOf(film, seen, valleys));
  const stopovers = await stretch.steps('stop over', interruptions, (ends) => stopoverOf(eyes, ends));
  const sightings = [...seen, ...stopovers.flat()].sort((a, b) => a.firstNew - b.firstNew);
  const arrivals = sightings.filter(({ kind }) => kind === 'arrived');
  const pairings = pairingsOf(film, sightings, valleys);
  const track = (left: Sighting): Promise<Move | undefined> =>
    stretch.step('track', async () =>
      trackedMove(
        film,
        left,
        follow(eyes, await Tracker.load(models, looks.segmenter), left, lastToTrack(film, left, pairings)),
        arrivals,
      ),
    );
  const guesses = [
    ...pairings,
    ...unseenMoves(film, sightings, pairings, valleys),
    ...uncoveredMoves(film, sightings, pairings),
  ];
  const chosen = await explain(film, sightings, guesses, track, tracking);
  const ends = [...sightings, ...(await stretch.step('imply', () => impliedEnds(film, sightings, chosen)))];
  const mend = (end: Sighting, other: Sighting): Promise<Sighting> =>
    stretch.step('mend', () => mended(film, end, other));
  const moves: Move[] = [];
  for (const move of withMissedMoves(film, ends, chosen)) {
    // An arm that rests on a thing makes a part of it seem to go and come back.
    if (isPutBack(move) && Math.min(move.left.score, move.arrived?.score ?? 1) < CONVINCING) continue;
    // The arm's shadow can be tracked out of the picture too.
    if (!move.arrived && move.left.shade > 0.85 && move.left.score < CONVINCING) continue;
    if (isParallax(film, move)) continue;
    const whole = { ...move, ...(await stretch.step('join', () => wholeEnds(eyes, move, ends))) };
    const left = asLastSeen(whole.left, moves);
    const { arrived, hidden } = whole;
    if (!arrived || hidden) moves.push({ ...move, left });
    else moves.push({ ...move, left: await mend(left, arrived), arrived: await mend(arrived, left) });
  }
  onProgress(1);
  return { moves, sightings: ends };
}

/** What shifts by less than its own size, with no fingers at it, is only being seen from another angle. */
function isParallax(film: Film, { left, arrived }: Move): boolean {
  if (!arrived || isPutBack({ left, arrived })) return false;
  const shift = distance(centreOf(left.mask), centreOf(arrived.mask)) / longSideOf(left.mask.box);
  const frames = framesBetween(left.lastOld, arrived.firstNew);
  const cameraMoved = swingAt(film, centreOf(left.mask), left.frame, arrived.frame) > 5;
  return shift < 1 && cameraMoved && frames.every((frame) => reachTo(film, frame, left.mask) > 0.3);
}

/** Only the top may show of what leaves a stack, but its whole mask is known if it was seen to be put there. */
function asLastSeen(left: Sighting, earlier: readonly Move[]): Sighting {
  const put = earlier.findLast(
    ({ arrived, hidden }) => arrived && !hidden && sharedPlace(arrived, left) > 0.7,
  )?.arrived;
  const taken =
    put &&
    earlier.some(
      (move) =>
        move.left.firstNew > put.firstNew &&
        sharedPlace(move.left, put) > 0.7 &&
        agreement(move.left.mask, put.mask) > 0.5,
    );
  const isMore =
    put && !taken && put.mask.area > 1.3 * left.mask.area && paletteWithin(left.palette, put.palette) > 0.7;
  return isMore ? { ...left, mask: put.mask } : left;
}

/** Adds what a second look finds for each clear sighting that pairs with nothing. */
async function withCounterparts(
  eyes: Eyes,
  brackets: readonly Bracket[],
  found: readonly Sighting[],
  valleys: readonly SpeedSample[],
): Promise<Sighting[]> {
  const plain = weighed(eyes.film, found, valleys);
  const paired = bestSequence(pairingsOf(eyes.film, plain, valleys)).filter(({ score }) => score > CONVINCING);
  const all = [...found];
  const lone = plain.filter(
    (end) =>
      end.score > (paired.length === 0 ? 0.48 : end.alone ? 0.58 : CONVINCING) &&
      !paired.some((move) => explains(move, end)),
  );
  const counterparts = await eyes.looks.sideBySide(eyes.stretch, 'seek', lone, (end, looks) =>
    findCounterparts({ ...eyes, looks }, brackets, end),
  );
  for (const next of counterparts.flat()) {
    const isSame = (other: Sighting): boolean =>
      other.kind === next.kind && coincide(other, next) && agreement(other.mask, next.mask) > 0.75;
    const index = all.findIndex(isSame);
    if (index < 0) all.push(next);
    else if (next.score > all[index].score) all[index] = next;
  }
  return all;
}
