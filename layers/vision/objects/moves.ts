import { distance, longSideOf } from '../box.ts';
import type { Film } from '../footage/film.ts';
import { centreOf } from '../mask.ts';
import { bestSequence, clash, explains, isOnTheWay } from './choose.ts';
import { LIKELY, type Move } from './move.ts';
import { isPutBack, LONGEST_CARRY_SECONDS, resemblance } from './pairing.ts';
import { oneEvent, type Sighting } from './sighting.ts';

/** Which carries SAM2 tracks: those that cheaper evidence leaves in doubt, every one, or none. */
export type Tracking = 'doubtful' | 'all' | 'none';

/** Gives the move that tracking shows, or nothing if the thing never got under way. */
type Track = (left: Sighting) => Promise<Move | undefined>;

const SURE = 0.65;
const WORTH_TRACKING = 0.55;
const LONG_SHOT = 0.22;
const LOST_BONUS = 1.25;

/** Chooses the guesses that best explain the sightings, tracks where that leaves doubt, and chooses again. */
export async function explain(
  film: Film,
  sightings: readonly Sighting[],
  guesses: readonly Move[],
  track: Track,
  tracking: Tracking,
): Promise<Move[]> {
  let candidates = guesses;
  const tracked = new Set<Sighting>();
  for (;;) {
    const moves = bestSequence(candidates);
    const contested = new Set(moves.filter((move) => hasRival(move, moves, candidates)));
    const isDoubtful = (move: Move): boolean =>
      !isPutBack(move) && ((move.score < SURE && !move.handled) || contested.has(move) || needsPath(film, move));
    const isUnexplained = (left: Sighting): boolean =>
      left.kind === 'left' &&
      left.score >= (moves.every(isPutBack) ? WORTH_TRACKING : SURE) &&
      !moves.some((move) => explains(move, left) || rulesOut(move, left));
    const wanted = [
      ...moves.filter((move) => tracking === 'all' || isDoubtful(move)).map(({ left }) => left),
      ...sightings.filter(isUnexplained),
      ...(moves.every(isPutBack) ? longShots(guesses) : []),
    ];
    const next = tracking === 'none' ? [] : [...new Set(wanted)].filter((left) => !tracked.has(left));
    if (next.length === 0)
      return moves
        .map((move) =>
          contested.has(move) && !move.glimpses ? { ...move, handled: false, score: 0.6 * move.score } : move,
        )
        .filter(({ score }) => score > 0.8 * LIKELY);

    const found: Move[] = [];
    const tracks = new Map<Sighting, Move | undefined>();
    for (const left of next.sort((a, b) => b.score - a.score)) {
      tracked.add(left);
      if ([...candidates.filter(({ glimpses }) => glimpses), ...found].some((move) => rulesOut(move, left))) continue;
      const move = await track(left);
      tracks.set(left, move);
      // A place that was seen at rest is better than one that is only where the track ended.
      const isPlaced = (guess: Move): boolean =>
        guess.left === left && endsAtRest(guess) && guess.score * LOST_BONUS > LIKELY;
      if (move && !(isLost(move) && guesses.some(isPlaced))) found.push(move);
    }
    candidates = [
      ...candidates.map((guess) => (tracks.has(guess.left) ? revised(guess, tracks.get(guess.left)) : guess)),
      ...found,
    ].filter(({ left }) => !found.some((move) => move.left !== left && isOnTheWay(move, left)));
  }
}

const isLost = ({ arrived, hidden, score }: Move): boolean => !arrived || hidden === true || score <= LIKELY;

const endsAtRest = (move: Move): boolean => move.arrived?.alone === true && !move.hidden && !isPutBack(move);

/**
 * Tracking can lose a thing in the hand or jump to its twin, so it weakens other guesses without ending them.
 * A thing that it lost on the way did go somewhere, which speaks for them.
 */
function revised(guess: Move, track: Move | undefined): Move {
  const factor = !track ? 0.7 : isLost(track) && endsAtRest(guess) ? LOST_BONUS : 0.9;
  return { ...guess, score: Math.min(1, guess.score * Math.max(factor, floorOf(guess))) };
}

/** Where a thing has a likely place, a track that goes on past all its possible ones has jumped to the hand. */
export function lastToTrack(film: Film, left: Sighting, pairings: readonly Move[]): number {
  const own = pairings.filter((move) => move.left === left && move.score > LONG_SHOT && !isPutBack(move));
  if (!own.some(({ score }) => score > 0.45)) return film.shifted(left.firstNew, LONGEST_CARRY_SECONDS);
  return film.shifted(Math.max(...own.map(({ arrived = left }) => arrived.firstNew)), 1);
}

/** People film a task to show a step, so where none is found, a poor guess is tracked too if it stands out from the rest. */
function longShots(guesses: readonly Move[]): Sighting[] {
  const [first, ...rest] = guesses.filter((guess) => guess.arrived && !isPutBack(guess));
  if (!first?.arrived || first.score < LONG_SHOT || resemblance(first.left, first.arrived) < 0.6) return [];
  const isRival = ({ left, score }: Move): boolean => score > 0.8 * first.score && !oneEvent(left, first.left);
  return rest.some(isRival) ? [] : [first.left];
}

/** How much of a guess's score is left when tracking does not bear it out. A clear end has to go with something. */
function floorOf({ left, arrived, handled, hidden }: Move): number {
  if (handled || hidden) return 1;
  return left.score > 0.85 || (arrived?.alone && arrived.score > 0.9) ? 0.9 : 0;
}

/** Whether the hand was surely busy with a move when something else seemed to leave. */
const rulesOut = (move: Move, left: Sighting): boolean => move.score >= SURE && clash(move, { left, score: 0 });

/** Whether another guess, nearly as good, shares one end with a move and could take its place. */
function hasRival(move: Move, moves: readonly Move[], candidates: readonly Move[]): boolean {
  return candidates.some(
    (rival) =>
      rival.score > 0.85 * move.score &&
      oneEvent(rival.left, move.left) !== (rival.arrived !== undefined && explains(move, rival.arrived)) &&
      !moves.some((other) => other !== move && clash(other, rival)),
  );
}

/** Whether its way decides if it is a step: it may have been poured from and put back, or still be in the air. */
function needsPath(film: Film, { left, arrived, handled }: Move): boolean {
  // A hand that was followed from end to end shows the way as well.
  if (!arrived || handled) return false;
  const shift = distance(centreOf(left.mask), centreOf(arrived.mask)) / longSideOf(left.mask.box);
  const slow = film.timeOf(arrived.firstNew) - film.timeOf(left.lastOld) > 3;
  return (slow && shift > 0.25 && shift < 2) || (!arrived.alone && film.shifted(arrived.frame, 0.5) === film.lastFrame);
}
