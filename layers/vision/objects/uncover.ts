import type { Film } from '../footage/film.ts';
import { shareIn } from '../mask.ts';
import { arrivalOf } from './destination.ts';
import type { Move } from './move.ts';
import { colourLikeness, resemblance } from './pairing.ts';
import { coincide, oneEvent, type Sighting } from './sighting.ts';

/** Above that of a track that was only lost, and below that of a move seen at both ends. */
const UNCOVERED_SCORE = 0.6;
const CARRY_SECONDS = 1;

/** For each thing that left, the guess that it was put behind another, since it shows when that one is taken away. */
export function uncoveredMoves(film: Film, sightings: readonly Sighting[], pairings: readonly Move[]): Move[] {
  const departures = sightings.filter(({ kind, score }) => kind === 'left' && score > 0.5);
  const arrivals = sightings.filter(({ kind }) => kind === 'arrived');
  const isScreenOf = (shown: Sighting, screen: Sighting): boolean =>
    coincide(screen, shown) &&
    screen.mask.area > 1.2 * shown.mask.area &&
    shareIn(shown.mask, screen.mask) > 0.3 &&
    colourLikeness(screen, shown) < 0.75;
  return arrivals.flatMap((uncovered) => {
    const screen = departures.find((other) => isScreenOf(uncovered, other));
    if (!screen) return [];
    const isIt = (left: Sighting): boolean =>
      left.firstNew < screen.lastOld &&
      Math.abs(Math.log(uncovered.mask.area / left.mask.area)) < 0.6 &&
      resemblance(left, uncovered) > 0.8 &&
      !pairings.some((move) => move.left === left && move.arrived !== uncovered && move.score > 0.5);
    // Of two look-alikes that went out of sight, either may be this one.
    const [left, ...others] = departures.filter(isIt).sort((a, b) => b.score - a.score);
    if (!left || others.some((other) => !oneEvent(other, left))) return [];
    const frame = Math.min(screen.lastOld - 1, film.shifted(left.lastOld, CARRY_SECONDS));
    return { left, arrived: arrivalOf(left, frame, uncovered.mask), hidden: true, uncovered, score: UNCOVERED_SCORE };
  });
}
