import type { Relation } from '../plan/relations.ts';
import { distance, gapBetween, heightOf, longSideOf, widthOf, type XY } from '../vision/box.ts';
import { centreOf, eroded, overlap, shareIn, type Mask } from '../vision/mask.ts';
import { best, ramp } from '../vision/numbers.ts';
import type { Stay, Thing } from '../vision/objects/scene.ts';
import { footOf } from '../vision/shape.ts';
import { extentOf } from './extent.ts';

/** A thing, where it lies at the time in question. */
export interface Lying {
  readonly thing: Thing;
  readonly stay: Stay;
}

export interface Placement {
  readonly relation: Relation;
  readonly reference: Lying;
  /** From 0 to 1: how clearly this reading beats the next. */
  readonly clarity: number;
}

/** A step away from the camera looks this much shorter than one across, from the heights that people film at. */
const FORESHORTENING = 0.75;

/**
 * How surely `upper` rests on `lower`, whose mask is from before it came. A stacked object's foot covers part of its
 * support. One behind covers none of it, and one in front reaches lower in the picture.
 */
export function restsOn(upper: Mask, lower: Mask): number {
  const foot = footOf(upper);
  // Masks of things that merely touch overlap by a pixel or two.
  const core = eroded(lower, 1);
  const covered = overlap(foot, core) / Math.max(1, Math.min(foot.area, core.area));
  const overhang = (upper.box.bottom - lower.box.bottom) / heightOf(upper.box);
  const hidden = shareIn(core, upper);
  // A long thing laid across another hides its middle, and its foot sticks out in front.
  const across = overhang > 0 ? ramp(hidden, 0.15, 0.3) * ramp(overhang, 0.42, 0.3) : 0;
  return Math.max(across, ramp(covered, 0.12, 0.45) * (hidden > 0.7 ? 1 : ramp(overhang, 0.2, 0.05)));
}

/** What holds a mask up: of the things that it may rest on, the topmost. */
export function supportOf(
  { mask, seenAt }: Stay,
  others: readonly Lying[],
): (Lying & { sureness: number }) | undefined {
  // A thing that was taken away while this one stayed put was not under it.
  const under = others
    .filter(({ stay }) => stay.until > seenAt)
    .map((other) => ({ ...other, sureness: restsOn(mask, other.stay.mask) }))
    .filter(({ sureness }) => sureness >= 0.5);
  // What was put down last lies on top. Of things that never moved, the one higher in the picture does.
  return under.sort((a, b) => b.stay.from - a.stay.from || a.stay.mask.box.bottom - b.stay.mask.box.bottom).at(0);
}

/** The middle of the patch of table that a thing stands on. */
function groundOf(mask: Mask): XY {
  const depth = Math.min(heightOf(mask.box), FORESHORTENING * widthOf(mask.box));
  return [centreOf(mask)[0], (mask.box.bottom - depth / 2) / FORESHORTENING];
}

function radiiOf({ box }: Mask): XY {
  return [widthOf(box) / 2, Math.min(heightOf(box) / FORESHORTENING, widthOf(box)) / 2];
}

export interface Beside {
  readonly relation: Relation;
  /** The side along the other axis. */
  readonly runnerUp: Relation;
  /** How poorly `relation` describes it: far off, or out of line. */
  readonly cost: number;
  /** From 0, on a diagonal, to 1. */
  readonly squareness: number;
}

/** The side of `other` on which a mask lies. */
export function sideOf(mask: Mask, other: Mask): Beside {
  const [here, there] = [groundOf(mask), groundOf(other)];
  const [mine, theirs] = [radiiOf(mask), radiiOf(other)];
  const [dx, dy] = [here[0] - there[0], here[1] - there[1]];
  const reach = [mine[0] + theirs[0], mine[1] + theirs[1]];
  const [across, deep] = [Math.abs(dx) / reach[0], Math.abs(dy) / reach[1]];
  const sideways = across > deep;
  const [gap, aside] = sideways ? [Math.abs(dx) - reach[0], Math.abs(dy)] : [Math.abs(dy) - reach[1], Math.abs(dx)];
  const sides = [dx < 0 ? 'left_of' : 'right_of', dy < 0 ? 'behind' : 'in_front_of'] as const;
  const [relation, runnerUp] = sideways ? sides : sides.toReversed();
  const cost = (Math.max(0, gap) + 1.2 * aside + 0.5 * gapBetween(mask.box, other.box)) / Math.sqrt(mask.area);
  return { relation, runnerUp, cost, squareness: 1 - Math.min(across, deep) / Math.max(across, deep, 1e-6) };
}

/** Of a cup in a cup only the rim shows: it is as wide as ever, much less tall, and the other's wall is below it. */
function isNested(mask: Mask, outside: Mask, support: Mask): boolean {
  const scale = widthOf(mask.box) / widthOf(outside.box);
  const shown = heightOf(mask.box) / (scale * heightOf(outside.box));
  const rise = (support.box.top - mask.box.top) / heightOf(outside.box);
  return scale > 0.75 && scale < 1.3 && shown < 0.65 && rise < 0.3 && support.box.bottom > mask.box.bottom;
}

/** Whether a thing lies in its support and not on it. `outside` is its mask from when it lay elsewhere. */
export function isInside(stay: Stay, outside: Mask, support: Lying): boolean {
  const room = support.stay.mask.area / Math.max(outside.area, stay.mask.area);
  const { hollow } = support.thing;
  const sunk = stay.hidden === true || stay.mask.area < 0.5 * outside.area;
  const within = shareIn(stay.mask, support.stay.mask);
  if (hollow > 0.35 && room > 0.8 && isNested(stay.mask, outside, support.stay.mask)) return true;
  if (hollow > 0.8) return room > 1.5 || (room > 0.7 && (sunk || within > 0.6));
  // Shading alone is weaker evidence, so the support must also be much the larger.
  const enclosed = within > 0.7 && support.stay.mask.area > 2.1 * stay.mask.area;
  return (hollow > 0.2 && enclosed && room > 1.2) || (sunk && hollow > 0 && room > 1.3);
}

/** What a thing went out of sight in or behind: the nearest that is large enough to hide it. */
export function hidingPlace({ mask, uncovered }: Stay, before: Mask, others: readonly Lying[]): Placement | undefined {
  const near = others.filter(
    ({ stay }) =>
      !stay.hidden && stay.mask.area > mask.area && gapBetween(stay.mask.box, mask.box) < 0.7 * longSideOf(mask.box),
  );
  const reference = best(
    near,
    ({ thing, stay }) =>
      shareIn(mask, stay.mask) +
      thing.hollow -
      distance(centreOf(mask), centreOf(stay.mask)) / longSideOf(stay.mask.box),
  );
  if (!reference) return undefined;
  if (uncovered) return { relation: 'behind', reference, clarity: 1 };
  // What was last seen beside a thing of much its own size did not go into it.
  const { hollow } = reference.thing;
  const mayHold = shareIn(mask, reference.stay.mask) > 0.3 || reference.stay.mask.area > 2.5 * before.area;
  return { relation: hollow > (mayHold ? 0.35 : 0.8) ? 'in' : 'behind', reference, clarity: 0.5 };
}

/** The relation that best describes where a thing was put. `before` is its mask where it came from. */
export function placementOf(stay: Stay, before: Mask, others: readonly Lying[]): Placement | undefined {
  if (stay.hidden) return hidingPlace(stay, before, others);
  const support = supportOf(stay, others);
  if (support) {
    const inside = isInside(stay, before, support);
    return { relation: inside ? 'in' : 'on', reference: support, clarity: support.sureness };
  }
  const [first, second] = sidesOf(stay, before, others);
  if (!first) return undefined;
  const lead = second ? ramp(second.cost - first.cost, -0.3, 0.5) : 1;
  // What stands behind a thing covers none of it. This may be the sliver that shows of a foot resting on it.
  const below = first.reference.stay.mask;
  const mayBeOn = first.relation === 'behind' && overlap(footOf(stay.mask), eroded(below, 1)) > 0.08 * stay.mask.area;
  // People put a thing close by what they mean, so a nearer neighbour may have been missed.
  const isFar = gapBetween(stay.mask.box, below.box) > 3 * Math.sqrt(Math.max(stay.mask.area, before.area));
  return {
    relation: first.relation,
    reference: first.reference,
    clarity: Math.min(
      lead,
      ramp(first.squareness, -0.2, 0.4),
      mayBeOn || isFar || isSpeck(first.reference, before, others) ? 0.3 : 1,
    ),
  };
}

/** What never moved, and is much smaller than `carried` and all else that did, may only be a mark on the table. */
function isSpeck({ thing, stay }: Lying, carried: Mask, others: readonly Lying[]): boolean {
  const moved = others.flatMap(({ thing: { stays } }) => (stays.length > 1 ? stays[0].mask.area : []));
  return thing.stays.length === 1 && stay.mask.area < 0.37 * Math.min(carried.area, ...moved);
}

/** The side of each neighbour on which a thing lies, the most telling first. */
export function sidesOf(stay: Stay, before: Mask, others: readonly Lying[]): (Beside & { reference: Lying })[] {
  // Beside a stack is beside its base, whose place on the table is the one that can be seen.
  const isRaised = (other: Lying): boolean =>
    supportOf(
      other.stay,
      others.filter(({ stay }) => stay.from < other.stay.from),
    ) !== undefined;
  const shown = others.filter((other) => !other.stay.hidden);
  const masks = shown.map((other) => other.stay.mask);
  const extent = extentOf(stay.mask, before, masks);
  return shown
    .map((reference) => {
      const side = sideOf(extent, extentOf(reference.stay.mask, reference.thing.stays[0].mask, masks));
      const isPoor = reference.thing.shadowy === true || isSpeck(reference, before, others);
      return {
        reference,
        ...side,
        cost: side.cost + (isRaised(reference) ? 0.7 : 0) + (isPoor ? 1 : 0),
      };
    })
    .sort((a, b) => a.cost - b.cost);
}
