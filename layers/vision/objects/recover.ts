import type { Film } from '../footage/film.ts';
import { best, ramp } from '../numbers.ts';
import { accountsFor, areAtOnce, middleOf } from './choose.ts';
import type { Move } from './move.ts';
import { colourLikeness, isPutBack, isShadowOfOther, resemblance } from './pairing.ts';
import { isCertain, oneEvent, type Sighting } from './sighting.ts';

/** Low enough that the plan doubts the step. */
const RECOVERED_SCORE = 0.5;
const MIN_EVIDENCE = 0.1;
const LONGEST_GAP_SECONDS = 5;

/** What clearly came or went, and that no move accounts for. */
export function looseEndsOf(
  sightings: readonly Sighting[],
  moves: readonly Move[],
  isGripped: (sighting: Sighting) => boolean = () => false,
): Sighting[] {
  // What is much smaller than all that was carried is likelier to be a crease or a glint.
  const leastArea = 0.3 * Math.min(...moves.map(({ left }) => left.mask.area));
  const isClear = (end: Sighting): boolean => {
    const enough = end.mask.area > leastArea ? 0.42 : 0.6;
    return (
      end.score > 0.8 || (end.score > enough && end.shade < 0.7 && ((end.alone && end.still >= 1) || isGripped(end)))
    );
  };
  return sightings.filter((end) => isClear(end) && !moves.some((move) => accountsFor(move, end)));
}

/**
 * Adds a move for each loose end that something left over can complete. Nothing appears or vanishes of itself,
 * so once the surer moves have taken their ends, a sliver of roughly the right colour is evidence enough.
 */
export function withMissedMoves(film: Film, sightings: readonly Sighting[], chosen: readonly Move[]): Move[] {
  // Where a thing was last seen is only a guess, and any sight of it is better.
  const isGuess = ({ arrived, hidden, uncovered }: Move): boolean => !arrived || (hidden === true && !uncovered);
  const moves = chosen.filter((move) => !isGuess(move));
  const isFree = (sighting: Sighting): boolean =>
    !moves.some((move) => {
      const end = sighting.kind === 'arrived' ? (move.uncovered ?? move.arrived) : move.left;
      return end && oneEvent(end, sighting);
    });
  for (const end of looseEndsOf(sightings, moves).filter((end) => isCertain(end) && end.still > 0.45)) {
    if (!isFree(end)) continue;
    const guesses = sightings
      .filter((other) => other.kind !== end.kind && other.still > 0.25 && isFree(other))
      .map((other) => guessOf(film, moves, end, other));
    const move = best(guesses, ({ score }) => score);
    // A scrap of shadow says less than a track that led somewhere else.
    const wasTracked = chosen.some(({ left, hidden, glimpses }) => left === end && hidden && glimpses);
    if (move && move.score > MIN_EVIDENCE && !(move.hidden && wasTracked))
      moves.push({ ...move, score: RECOVERED_SCORE });
  }
  return [...moves, ...chosen.filter((move) => isGuess(move) && isFree(move.left))].sort(
    (a, b) => middleOf(a) - middleOf(b),
  );
}

function guessOf(film: Film, moves: readonly Move[], end: Sighting, other: Sighting): Move {
  const [left, arrived] = end.kind === 'left' ? [end, other] : [other, end];
  const guess = { left, arrived, score: 0 };
  const gap = film.timeOf(arrived.lastOld) - film.timeOf(left.firstNew);
  if (arrived.firstNew <= left.lastOld || gap > LONGEST_GAP_SECONDS || isPutBack(guess)) return guess;
  // An arm that lingers over a place spoils its dates, so two ends that plainly match may overrule them.
  const isPlain = other.score > 0.7 && resemblance(left, arrived) > 0.7;
  if (!isPlain && moves.some((move) => accountsFor(move, other) || areAtOnce(move, guess))) return guess;
  // All that shows of a thing put behind another may be a scrap of its shadow.
  if (isShadowOfOther(left, arrived))
    return other === arrived && arrived.mask.area < left.mask.area
      ? { ...guess, hidden: true, score: MIN_EVIDENCE + 0.01 * arrived.score }
      : guess;
  // The colour of a speck is mixed with that of what lies about it.
  const isSpeck = other.mask.area < 0.15 * end.mask.area;
  const likeness = Math.max(isSpeck ? 0.3 : 0, ramp(colourLikeness(left, arrived), 0.3, 0.8));
  const score = other.score * likeness * ramp(gap, 2 * LONGEST_GAP_SECONDS, 1);
  return { ...guess, score };
}
