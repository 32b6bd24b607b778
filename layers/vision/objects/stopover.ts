import { differs, differsByShade } from '../difference.ts';
import { edgedShare } from '../edges.ts';
import { framesBetween } from '../footage/film.ts';
import { dilated, eroded, filled, maskOf, piecesOf, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { colouredLike, paletteOf } from '../palette.ts';
import { bestSequence, explains } from './choose.ts';
import { dateChange, unchangedShare } from './dating.ts';
import type { Eyes } from './eyes.ts';
import type { Move } from './move.ts';
import { isPutBack, resemblance } from './pairing.ts';
import type { Sighting } from './sighting.ts';

const CLEAR = 0.75;
const STOPOVER_SCORE = 0.7;
const STILL_SECONDS = 0.2;
const MOST_FRAMES = 16;

/** A thing that left, and turned up only after the hand had carried something else. */
export interface Interruption {
  readonly left: Sighting;
  readonly arrived: Sighting;
}

/** The pairings whose ends are clear and match, but that lost to a move made between the two. */
export function interruptionsIn(pairings: readonly Move[]): Interruption[] {
  const moves = bestSequence(pairings);
  const found: Interruption[] = [];
  const isLoose = (end: Sighting): boolean =>
    end.score > CLEAR && ![...moves, ...found].some((move) => explains({ score: 0, ...move }, end));
  for (const { left, arrived } of pairings) {
    if (!arrived || !isLoose(left) || !isLoose(arrived) || resemblance(left, arrived) < CLEAR) continue;
    const isBetween = (move: Move): boolean =>
      !isPutBack(move) && move.left.firstNew > left.firstNew && move.arrived!.lastOld < arrived.lastOld;
    if (moves.some(isBetween)) found.push({ left, arrived });
  }
  return found;
}

/**
 * Such a thing lay somewhere meanwhile, too near the arm for its place to settle. This seeks it there by its colours,
 * and gives its arrival and its departure.
 */
export async function stopoverOf(eyes: Eyes, { left, arrived }: Interruption): Promise<Sighting[]> {
  const { film } = eyes;
  const between = framesBetween(left.firstNew, arrived.lastOld);
  const stride = Math.ceil(between.length / MOST_FRAMES);
  const sights: { frame: number; mask: Mask }[] = [];
  for (const frame of between.filter((_, index) => index % stride === 0))
    for (const mask of await lyingLike(eyes, frame, left, [left.frame, arrived.frame])) sights.push({ frame, mask });
  const sight = best(sights, ({ mask }) => mask.area);
  if (!sight) return [];
  const { frame, mask } = sight;
  const seen = { ...left, frame, mask, palette: paletteOf(await film.picture(frame), mask), score: STOPOVER_SCORE };
  const endOf = async (kind: Sighting['kind'], emptyFrame: number): Promise<Sighting> => ({
    ...seen,
    ...(await dateChange(film, mask, frame, emptyFrame)),
    kind,
    emptyFrame,
  });
  return [await endOf('arrived', left.frame), await endOf('left', arrived.frame)];
}

/** The still patches of a frame that have a thing's colours and much its size, and are in none of `emptyFrames`. */
async function lyingLike({ film, body }: Eyes, frame: number, model: Sighting, emptyFrames: number[]): Promise<Mask[]> {
  const shown = await film.picture(frame);
  const empty = await Promise.all(emptyFrames.map((other) => film.picture(other)));
  const fresh = maskOf(film.whole, (x, y) =>
    empty.every((other) => differs(shown, other, x, y) && !differsByShade(shown, other, x, y)),
  );
  const alike = dilated(eroded(colouredLike(shown, fresh, model.palette), 1), 1, film.whole);
  const lying: Mask[] = [];
  for (const mask of piecesOf(alike, 0.3 * model.mask.area).map(filled)) {
    if (mask.area > 2.5 * model.mask.area || body.reachesEdge(mask) || body.handIn(frame, shown, mask) >= 0.5) continue;
    const nearby = [-STILL_SECONDS, STILL_SECONDS].map((seconds) => film.shifted(frame, seconds));
    const shares = await Promise.all(nearby.map((other) => unchangedShare(film, mask, frame, other)));
    if (Math.max(...shares) > 0.9 && edgedShare(shown, mask) > 0.7) lying.push(mask);
  }
  return lying;
}
