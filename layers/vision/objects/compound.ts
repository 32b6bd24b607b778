import { differs, unlikeness } from '../difference.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import { MIN_OBJECT_AREA } from '../footage/rest-watcher.ts';
import { agreement, dilated, eroded, filled, partOf, piecesOf, without, type Mask } from '../mask.ts';
import { paletteOf } from '../palette.ts';
import type { Picture } from '../picture.ts';
import { convexityOf } from '../shape.ts';
import { dateChange } from './dating.ts';
import type { Sighting } from './sighting.ts';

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

function isAlike(a: Picture, b: Picture, x: number, y: number): boolean {
  const at = (y * a.width + x) * 3;
  return unlikeness(a.data, at, b.data, at) < 0.7;
}

function solidOf(mask: Mask): Mask | undefined {
  const core = piecesOf(eroded(filled(mask), 2), MIN_OBJECT_AREA).at(0);
  return core && dilated(core, 2, mask.box);
}
