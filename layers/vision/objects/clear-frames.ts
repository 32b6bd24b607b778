import { areaOf, grown, longSideOf, shared } from '../box.ts';
import { framesBetween, type Film } from '../footage/film.ts';
import { MIN_OBJECT_AREA, type Change } from '../footage/rest-watcher.ts';
import { dilated, eroded, has, maskOf, overlap, partOf, piecesOf, type Mask } from '../mask.ts';
import { best, sum } from '../numbers.ts';
import type { Box } from '../picture.ts';

/** The frames that show a changed place best, before the change and after it. */
export interface Bracket {
  readonly change: Change;
  readonly before: number;
  readonly after: number;
}

const LOOK_BACK_SECONDS = 30;
const LOOK_AHEAD_SECONDS = 4;

export function bracketsOf(film: Film): Bracket[] {
  return film.changes.flatMap((change) => {
    const whole = bracketOf(film, change, change.mask);
    // A change that takes in an arm may hold several events, and no one frame comes before them all.
    const obscured = partOf(
      change.mask,
      (x, y) => film.clutterIn(whole.before, { left: x, top: y, right: x + 1, bottom: y + 1 }) > 0.3,
    );
    const parts = piecesOf(eroded(obscured, 3), MIN_OBJECT_AREA).map((core) =>
      bracketOf(film, change, dilated(core, 3, film.whole)),
    );
    return [whole, ...parts.filter(({ before }) => before !== whole.before)];
  });
}

export function bracketOf(film: Film, change: Change, mask: Mask): Bracket {
  const othersAt = (frame: number): Mask[] =>
    film.changesAt(frame).flatMap((other) => (other === change || film.pauses.has(other) ? [] : other.mask));
  const clearestUpTo = (seconds: number): number => {
    // The frame in which it settled still counts it as clutter, so the search starts beside it.
    const start = (seconds > 0 && film.pauses.get(change)) || change.frame;
    const frames = framesBetween(start, film.shifted(start, seconds)).slice(1);
    const near = grown(mask.box, 4);
    const surroundings = grown(mask.box, Math.min(60, longSideOf(mask.box)));
    let altered = 0;
    // The farther a frame is, the more the place has changed in other ways, and that counts against it too.
    const clearness = (frame: number): number => {
      const settled = frame === frames[0] ? [] : othersAt(seconds > 0 ? frame - 1 : frame);
      altered += sum(settled.map((other) => Math.max(shareOfBox(other, near), overlap(other, mask) / mask.area)));
      const away = Math.abs(film.timeOf(frame) - film.timeOf(start));
      return -(3 * (film.clutterIn(frame, mask.box) + altered) + film.clutterIn(frame, surroundings) + 0.01 * away);
    };
    return best(frames, clearness) ?? start;
  };
  return {
    change: { ...change, mask },
    before: clearestUpTo(-LOOK_BACK_SECONDS),
    after: clearestUpTo(LOOK_AHEAD_SECONDS),
  };
}

const shareOfBox = (mask: Mask, box: Box): number =>
  maskOf(shared(mask.box, box), (x, y) => has(mask, x, y)).area / areaOf(box);
