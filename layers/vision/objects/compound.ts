import { gapBetween } from '../box.ts';
import { differs, unlikeness } from '../difference.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import { agreement, dilated, eroded, filled, partOf, piecesOf, shareIn, without, type Mask } from '../mask.ts';
import { best } from '../numbers.ts';
import { paletteOf } from '../palette.ts';
import type { Picture } from '../picture.ts';
import { convexityOf } from '../shape.ts';
import { dateChange } from './dating.ts';
import { colourLikeness } from './pairing.ts';
import { adjoin, coincide, sharedPlace, type Sighting } from './sighting.ts';

/** No hand is back with a second thing sooner. */
const TWO_CARRIES_SECONDS = 1.5;
const LEAST_SHARE = 0.2;

/**
 * Two things that touch may be sighted as one, if the scene never came to rest between their moves.
 * They are told apart by a time when only one of them was there. Gives both, or else the sighting as it is.
 */
export async function parted(film: Film, sighting: Sighting): Promise<Sighting[]> {
  const { lastOld, firstNew, frame, emptyFrame, score, mask } = sighting;
  if (score < 0.5 || film.timeOf(firstNew) - film.timeOf(lastOld) < TWO_CARRIES_SECONDS) return [sighting];
  const pieceOf = async (piece: Mask, shown: number, empty: number): Promise<Sighting> => ({
    ...sighting,
    ...(await dateChange(film, piece, shown, empty)),
    frame: shown,
    emptyFrame: empty,
    mask: piece,
    palette: paletteOf(await film.picture(shown), piece),
    score: 0.8 * score,
  });
  const isFair = (piece: Mask): boolean => piece.area > LEAST_SHARE * mask.area && convexityOf(piece) > 0.75;

  const [present, absent] = [await film.picture(frame), await film.picture(emptyFrame)];
  const telling = partOf(mask, (x, y) => differs(present, absent, x, y));
  const pieceIn = async (between: number): Promise<Mask | undefined> => {
    const picture = await film.picture(between);
    const [there, bare] = [present, absent].map((state) => partOf(telling, (x, y) => isAlike(picture, state, x, y)));
    const isDivided = Math.min(there.area, bare.area) > LEAST_SHARE * telling.area;
    return isDivided && there.area + bare.area > 0.7 * telling.area ? solidOf(there) : undefined;
  };

  for (const between of framesBetween(lastOld, firstNew).filter((_, index) => index % 2 === 1)) {
    const first = await pieceIn(between);
    const again = first && (await pieceIn(film.shifted(between, 0.2)));
    const second = again && agreement(first, again) > 0.7 && solidOf(without(mask, first));
    if (second && isFair(first) && isFair(second))
      return [await pieceOf(first, between, emptyFrame), await pieceOf(second, frame, between)];
  }
  return [sighting];
}

/**
 * Where no frame showed only one of the two, that one may still have been sighted by itself. If it and the rest each
 * match the other end of a move, this gives the rest, with what remains of the dates.
 */
export async function withoutOtherThing(film: Film, whole: Sighting, all: readonly Sighting[]): Promise<Sighting> {
  const isApart = (earlier: number, later: number): boolean =>
    film.timeOf(later) - film.timeOf(earlier) >= TWO_CARRIES_SECONDS;
  const isOtherEnd = (other: Sighting): boolean =>
    other.kind !== whole.kind &&
    other.score > 0.7 &&
    gapBetween(other.mask.box, whole.mask.box) > 0 &&
    coincide(other, whole, whole.firstNew - film.shifted(whole.firstNew, -TWO_CARRIES_SECONDS));
  const isPart = (part: Sighting): boolean =>
    part.kind === whole.kind &&
    part.score > 0.5 &&
    coincide(part, whole) &&
    shareIn(part.mask, whole.mask) > 0.7 &&
    (isApart(part.firstNew, whole.firstNew) || isApart(whole.lastOld, part.lastOld));
  for (const part of whole.score > 0.5 ? all.filter(isPart) : []) {
    const mask = solidOf(without(whole.mask, part.mask));
    if (!mask || mask.area < LEAST_SHARE * whole.mask.area) continue;
    const dates = isApart(part.firstNew, whole.firstNew) ? { lastOld: part.firstNew } : { firstNew: part.lastOld };
    const rest = { ...whole, ...dates, mask, palette: paletteOf(await film.picture(whole.frame), mask) };
    const [ofPart, ofRest] = [part, rest].map((end) =>
      best(
        all.filter((other) => isOtherEnd(other) && colourLikeness(other, end) > 0.6),
        (other) => colourLikeness(other, end),
      ),
    );
    if (ofPart && ofRest && !adjoin(ofPart, ofRest) && sharedPlace(ofPart, ofRest) === 0) return rest;
  }
  return whole;
}

function isAlike(a: Picture, b: Picture, x: number, y: number): boolean {
  const at = (y * a.width + x) * 3;
  return unlikeness(a.data, at, b.data, at) < 0.7;
}

function solidOf(mask: Mask): Mask | undefined {
  const core = piecesOf(eroded(filled(mask), 2), MIN_OBJECT_AREA).at(0);
  return core && dilated(core, 2, mask.box);
}
