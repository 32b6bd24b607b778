import { distance, longSideOf, type XY } from '../vision/box.ts';
import { centreOf } from '../vision/mask.ts';
import type { Carry, Stay } from '../vision/objects/scene.ts';

/** What a carry was for. Only `moved` makes a step. */
export type Purpose = 'moved' | 'put_back' | 'wiped' | 'never_placed';

/** In the thing's own sizes: a careful person puts something back this near to where it was. */
const SAME_PLACE = 0.55;
/** After a long errand such as pouring, they are less exact. */
const ROUGHLY_SAME_PLACE = 1.5;
const ERRAND_SECONDS = 2.5;
const WIPING_STROKES = 5;

/** Joins the carries between which a thing only paused in the hand. */
export function withoutPauses(carries: readonly Carry[]): Carry[] {
  const joined: Carry[] = [];
  for (const carry of carries) {
    const last = joined.at(-1);
    if (last?.thing !== carry.thing || !last.held) joined.push(carry);
    else {
      const certainty = Math.max(last.certainty, carry.certainty);
      joined[joined.length - 1] = {
        ...carry,
        from: last.from,
        frameBefore: last.frameBefore,
        path: [...last.path, ...carry.path],
        certainty,
      };
    }
  }
  return joined;
}

/** `newSupport` says that it ended in or on something other than what held it before. */
export function purposeOf({ from, path, held }: Carry, to: Stay, newSupport: boolean): Purpose {
  const size = Math.max(longSideOf(from.mask.box), longSideOf(to.mask.box));
  const origin = centreOf(from.mask);
  const shift = distance(origin, centreOf(to.mask)) / size;
  const points = path.map(({ point }) => point);
  const seconds = to.from - from.until;
  const slow = seconds > ERRAND_SECONDS;
  if (shift < (newSupport && !slow ? 0.3 : SAME_PLACE)) return 'put_back';
  if (held && to.until === Infinity && isAloft(origin, centreOf(to.mask), points, size)) return 'never_placed';
  if (!newSupport && strokesIn(points, 0.7 * size) >= WIPING_STROKES) return 'wiped';
  const excursion = Math.max(0, ...points.map((point) => distance(point, origin))) / size;
  const errand = slow && shift < (newSupport ? 0.3 : 0.4) * excursion;
  // Only a part of a glass may have been seen, and then its size is no measure.
  const isNear =
    shift < (newSupport ? 1 : ROUGHLY_SAME_PLACE) || (seconds > 2 * ERRAND_SECONDS && shift < 0.25 * excursion);
  return errand && isNear ? 'put_back' : 'moved';
}

/** Setting a thing down ends in a descent. One that went up and stopped at the top of its way is still in the air. */
function isAloft(origin: XY, end: XY, points: readonly XY[], size: number): boolean {
  const highest = Math.min(...points.map(([, y]) => y));
  return points.length > 0 && origin[1] - end[1] > 0.3 * size && points[points.length - 1][1] - highest < 0.12 * size;
}

/** How many strokes of at least the given length a path makes, each against the direction of the last. */
function strokesIn(points: readonly XY[], length: number): number {
  let [strokes, anchor] = [0, points[0]];
  let heading: XY = [0, 0];
  for (const point of points) {
    const step: XY = [point[0] - anchor[0], point[1] - anchor[1]];
    const along = step[0] * heading[0] + step[1] * heading[1];
    if (along > 0) anchor = point;
    else if (distance(point, anchor) >= length) [strokes, anchor, heading] = [strokes + 1, point, step];
  }
  return strokes;
}
