import type { ModelStore } from '../../../models/load.ts';
import { agreement } from '../mask.ts';
import { Tracker } from '../sam/tracker.ts';
import { bestSequence, explains } from './choose.ts';
import { bracketsOf, type Bracket } from './clear-frames.ts';
import { mended } from './mend.ts';
import { follow, type Glimpse } from './follow.ts';
import { explain, type Tracking } from './moves.ts';
import { pairingsOf, weighed } from './pairing.ts';
import { trackedMove, unseenMoves } from './destination.ts';
import type { Eyes } from './eyes.ts';
import type { Move } from './move.ts';
import { coincide, type Sighting } from './sighting.ts';
import { findCounterparts, findSightings } from './sightings.ts';
import type { SpeedSample } from '../hands/speed.ts';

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
export async function findMoves(eyes: Eyes, valleys: readonly SpeedSample[], models: ModelStore, { tracking, onProgress }: MoveOptions): Promise<Moves> {
  const { film, looks } = eyes;
  const brackets = bracketsOf(film);
  const found = await findSightings(eyes, brackets, (share) => onProgress(0.75 * share));
  const sightings = weighed(film, await withCounterparts(eyes, brackets, found));
  const arrivals = sightings.filter(({ kind }) => kind === 'arrived');
  const track = async (left: Sighting): Promise<Move | undefined> =>
    trackedMove(film, left, follow(eyes, await Tracker.load(models, looks.segmenter), left), arrivals);
  const guesses = [...pairingsOf(film, sightings), ...unseenMoves(film, sightings, valleys)];
  const moves: Move[] = [];
  for (const move of await explain(film, sightings, guesses, track, tracking)) {
    const { left, arrived, hidden } = move;
    if (!arrived || hidden) moves.push(move);
    else
      moves.push({
        ...move,
        left: await mended(film, left, arrived),
        arrived: await mended(film, arrived, left),
      });
  }
  onProgress(1);
  return { moves, sightings };
}

/** Adds what a second look finds for each clear sighting that pairs with nothing. */
async function withCounterparts(
  eyes: Eyes,
  brackets: readonly Bracket[],
  found: readonly Sighting[],
): Promise<Sighting[]> {
  const plain = weighed(eyes.film, found);
  const paired = bestSequence(pairingsOf(eyes.film, plain)).filter(({ score }) => score > CONVINCING);
  const all = [...found];
  for (const lone of plain.filter(({ score, alone }) => score > (alone ? 0.58 : CONVINCING))) {
    if (paired.some((move) => explains(move, lone))) continue;
    for (const next of await findCounterparts(eyes, brackets, lone)) {
      const isSame = (other: Sighting): boolean =>
        other.kind === next.kind && coincide(other, next) && agreement(other.mask, next.mask) > 0.75;
      const index = all.findIndex(isSame);
      if (index < 0) all.push(next);
      else if (next.score > all[index].score) all[index] = next;
    }
  }
  return all;
}
