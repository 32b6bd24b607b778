import { grown, isIn, longSideOf, shared } from '../box.ts';
import type { Film } from '../footage/film.ts';
import { boxAround, fingertipsOf, handSize } from '../hands/hand.ts';
import type { SpeedSample } from '../hands/speed.ts';
import { maskOf } from '../mask.ts';
import { bracketOf, type Bracket } from './clear-frames.ts';
import type { Sighting } from './sighting.ts';

/** The valleys at which a hand's fingers were on a place, while that place was changing. */
export function gripsOn(
  film: Film,
  { mask, lastOld, firstNew }: Sighting,
  valleys: readonly SpeedSample[],
): SpeedSample[] {
  const place = grown(mask.box, 0.3 * longSideOf(mask.box));
  return valleys
    .filter(({ time }) => time > film.timeOf(lastOld) - 0.2 && time < film.timeOf(firstNew) + 0.2)
    .filter(({ grip }) => isIn(place, grip));
}

/**
 * The places where a hand stopped with nothing to show for it. A camera that follows the hand may turn away from such
 * a place before it has settled.
 */
export function bracketsAtGrips(
  film: Film,
  sightings: readonly Sighting[],
  valleys: readonly SpeedSample[],
): Bracket[] {
  const explained = new Set(sightings.flatMap((end) => (end.score > 0.5 ? gripsOn(film, end, valleys) : [])));
  return valleys
    .filter((valley) => !explained.has(valley))
    .flatMap(({ time }) => {
      const frame = film.frameAt(time);
      return film.handsAt(frame).flatMap((hand) => {
        const { left, top, right, bottom } = grown(boxAround(fingertipsOf(hand)), 0.3 * handSize(hand));
        const box = { left: left | 0, top: top | 0, right: right | 0, bottom: bottom | 0 };
        const mask = maskOf(shared(box, film.whole), () => true);
        return mask.area > 0 ? [bracketOf(film, { frame, mask, alone: false }, mask)] : [];
      });
    });
}
