import { distance, encloses, grown, longSideOf } from '../box.ts';
import type { Film } from '../footage/film.ts';
import { agreement, centreOf, shareIn } from '../mask.ts';
import { best } from '../numbers.ts';
import { paletteOf } from '../palette.ts';
import { bestSequence, clash, explains, type Move } from './choose.ts';
import type { Glimpse } from './follow.ts';
import { oneEvent, pairingsOf, resemblance } from './pairing.ts';
import type { Sighting } from './sightings.ts';

/** Which carries SAM2 tracks: those that cheaper evidence leaves in doubt, every one, or none. */
export type Tracking = 'doubtful' | 'all' | 'none';

type Follow = (left: Sighting) => AsyncIterable<Glimpse>;

const SURE = 0.65;
const WORTH_TRACKING = 0.5;

/** Chooses the moves that best explain the sightings, tracks where that leaves doubt, and chooses again. */
export async function explain(
  film: Film,
  sightings: readonly Sighting[],
  follow: Follow,
  tracking: Tracking,
): Promise<Move[]> {
  let candidates: Move[] = pairingsOf(film, sightings);
  const arrivals = sightings.filter(({ kind }) => kind === 'arrived');
  const tracked = new Set<Sighting>();
  for (;;) {
    const moves = bestSequence(candidates);
    const isContested = (move: Move): boolean =>
      candidates.some(
        (rival) =>
          rival.score > 0.85 * move.score &&
          oneEvent(rival.left, move.left) !== (rival.arrived !== undefined && explains(move, rival.arrived)) &&
          !moves.some((other) => other !== move && clash(other, rival)),
      );
    const doubtful = moves
      .filter((move) => tracking === 'all' || move.score < SURE || isContested(move) || needsPath(film, move))
      .map(({ left }) => left);
    const unexplained = sightings.filter(
      (left) =>
        left.kind === 'left' &&
        left.score >= WORTH_TRACKING &&
        !moves.some((move) => move.score >= SURE && clash(move, { left, score: 0 })),
    );
    const next =
      tracking === 'none' ? [] : [...new Set([...doubtful, ...unexplained])].filter((left) => !tracked.has(left));
    if (next.length === 0)
      return moves.map((move) => (isContested(move) && !move.glimpses ? { ...move, score: 0.6 * move.score } : move));

    const found: Move[] = [];
    for (const left of next.sort((a, b) => b.score - a.score)) {
      tracked.add(left);
      if (found.some((move) => move.score >= SURE && clash(move, { left, score: 0 }))) continue;
      const move = await track(film, left, follow, arrivals);
      if (process.env.DEBUG)
        console.error(
          'track',
          film.timeOf(left.lastOld).toFixed(1),
          centreOf(left.mask).map(Math.round),
          left.score.toFixed(2),
          move &&
            [
              move.arrived && film.timeOf(move.arrived.firstNew),
              move.hidden,
              move.score.toFixed(2),
              move.glimpses
                ?.map((g) => `${film.timeOf(g.frame).toFixed(1)}:${g.centre.map(Math.round)}:${g.mask.area}`)
                .join(' '),
            ].join(' '),
        );
      // Tracking can lose a thing in the hand or jump to its twin, so it weakens other guesses without ending them.
      const weakened = move ? 0.85 : 0.7;
      candidates = candidates.map((guess) =>
        guess.left === left ? { ...guess, score: guess.score * weakened } : guess,
      );
      if (move) found.push(move);
    }
    candidates.push(...found);
  }
}

/** Whether its way decides if it is a step: it may have been poured from and put back, or still be in the air. */
function needsPath(film: Film, { left, arrived }: Move): boolean {
  if (!arrived) return false;
  const shift = distance(centreOf(left.mask), centreOf(arrived.mask)) / longSideOf(left.mask.box);
  const slow = film.timeOf(arrived.firstNew) - film.timeOf(left.lastOld) > 3;
  return (slow && shift > 0.5 && shift < 2) || (!arrived.alone && film.shifted(arrived.frame, 0.5) === film.lastFrame);
}

/** Where tracking says that a thing went. Nothing, if it never got under way. */
async function track(
  film: Film,
  left: Sighting,
  follow: Follow,
  arrivals: readonly Sighting[],
): Promise<Move | undefined> {
  const origin = centreOf(left.mask);
  const size = longSideOf(left.mask.box);
  const glimpses: Glimpse[] = [];
  const isAway = ({ centre, mask }: Glimpse): boolean =>
    distance(centre, origin) > 0.5 * size && shareIn(mask, left.mask) < 0.5;
  const isAlone = ({ frame, mask }: Glimpse): boolean => film.clutterIn(frame, grown(mask.box, 0.25 * size)) < 0.1;
  for await (const glimpse of follow(left)) {
    glimpses.push(glimpse);
    const setOff = glimpses.find(isAway);
    if (!setOff) {
      if (glimpse.frame > film.shifted(left.firstNew, 0.6)) return undefined;
      continue;
    }
    const reached = arrivals.filter(({ firstNew, lastOld }) => firstNew >= setOff.frame && glimpse.frame > lastOld);
    const arrived = best(reached, ({ mask }) => agreement(glimpse.mask, mask));
    const stillFor = film.timeOf(glimpse.frame) - film.timeOf(restingSince(glimpses));
    if (
      arrived &&
      agreement(glimpse.mask, arrived.mask) > 0.3 &&
      (glimpse.frame >= arrived.firstNew || stillFor > 0.3)
    ) {
      const score =
        Math.sqrt(left.score * Math.max(left.score, arrived.score)) * (0.6 + 0.4 * resemblance(left, arrived));
      return { left, arrived, score: Math.min(1, 1.15 * score), glimpses };
    }
    if (stillFor > 0.6 && isAlone(glimpse)) break;
  }
  const last = glimpses.at(-1);
  if (!last || glimpses.filter(isAway).length < 2) return undefined;

  const stillSince = restingSince(glimpses);
  const rested = film.timeOf(last.frame) - film.timeOf(stillSince) > (last.frame === film.lastFrame ? 0.05 : 0.5);
  const atEdge = !encloses(grown(film.whole, -0.5 * size), last.mask.box);
  if (!rested && (last.frame === film.lastFrame || atEdge)) return { left, score: 0.7 * left.score, glimpses };
  const arrived: Sighting = {
    ...left,
    kind: 'arrived',
    alone: isAlone(last),
    frame: last.frame,
    emptyFrame: left.frame,
    mask: last.mask,
    palette: paletteOf(await film.picture(last.frame), last.mask),
    lastOld: stillSince - 1,
    firstNew: last.frame,
  };
  return { left, arrived, hidden: !rested, score: left.score * (rested ? 0.65 : 0.45), glimpses };
}

/** The frame from which the object has been where it is now. */
function restingSince(glimpses: readonly Glimpse[]): number {
  const last = glimpses[glimpses.length - 1];
  const reach = Math.max(2, 0.12 * longSideOf(last.mask.box));
  return glimpses[glimpses.findLastIndex(({ centre }) => distance(centre, last.centre) > reach) + 1].frame;
}
