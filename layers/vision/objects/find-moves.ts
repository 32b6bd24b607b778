import type { ModelStore } from '../../../models/load.ts';
import { agreement } from '../mask.ts';
import { Tracker } from '../sam/tracker.ts';
import { bestSequence, explains, type Move } from './choose.ts';
import { bracketsOf, type Bracket } from './clear-frames.ts';
import { completed } from './complete.ts';
import { follow, type Glimpse } from './follow.ts';
import { explain, type Tracking } from './moves.ts';
import { pairingsOf, weighed } from './pairing.ts';
import { coincide, findCounterparts, findSightings, type Eyes, type Sighting } from './sightings.ts';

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
export async function findMoves(eyes: Eyes, models: ModelStore, { tracking, onProgress }: MoveOptions): Promise<Moves> {
  const { film, looks } = eyes;
  const brackets = bracketsOf(film);
  const found = await findSightings(eyes, brackets, (share) => onProgress(0.75 * share));
  const sightings = weighed(film, await withCounterparts(eyes, brackets, found));
  async function* track(left: Sighting): AsyncGenerator<Glimpse> {
    yield* follow(film, looks.segmenter, await Tracker.load(models, looks.segmenter), left);
  }
  const moves: Move[] = [];
  for (const move of await explain(film, sightings, track, tracking)) {
    const { left, arrived, hidden } = move;
    if (!arrived || hidden) moves.push(move);
    else
      moves.push({
        ...move,
        left: await completed(eyes, left, arrived),
        arrived: await completed(eyes, arrived, left),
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
  for (const lone of plain.filter(({ score }) => score > CONVINCING)) {
    if (paired.some((move) => explains(move, lone))) continue;
    for (const next of await findCounterparts(eyes, brackets, lone)) {
      const isSame = (other: Sighting): boolean =>
        other.kind === next.kind && coincide(other, next) && agreement(other.mask, next.mask) > 0.75;
      if (!all.some(isSame)) all.push({ ...next, why: 'G' + next.why });
    }
  }
  return all;
}
