import type { Size, XY } from '../box.ts';
import type { Mask } from '../mask.ts';

/** Where a thing lay for a stretch of time. Places are pixels of the canvas, and times are seconds. */
export interface Stay {
  readonly mask: Mask;
  /** The frame that the mask is from, and its time. */
  readonly frame: number;
  readonly seenAt: number;
  readonly from: number;
  readonly until: number;
  /** It is out of sight, and the mask shows where it was last seen. */
  readonly hidden?: boolean;
  /** It was hidden, and stayed there when what hid it was taken away. The mask is then its true one. */
  readonly uncovered?: boolean;
  /** It stands on something that is not the table, and that was not made out. */
  readonly onUnknown?: boolean;
}

const MOMENT_SECONDS = 0.15;

export interface Thing {
  readonly id: string;
  /** In order of time. */
  readonly stays: readonly Stay[];
  readonly colour: string;
  readonly label: string | undefined;
  /** From 0 to 1: how much it looks like an open container. */
  readonly hollow: number;
  /** It has the table's tint and is darker, so it may only be a shadow. */
  readonly shadowy?: boolean;
  /** A WebP cut-out. */
  readonly picture: Uint8Array;
}

export interface Waypoint {
  readonly time: number;
  readonly point: XY;
  /** Present where tracking showed it. */
  readonly mask?: Mask;
}

/** A thing taken from one stay to its next. */
export interface Carry {
  readonly thing: string;
  readonly from: Stay;
  /** A frame that shows it just before it was picked up. */
  readonly frameBefore: number;
  /** Absent if it was never put down in view. */
  readonly to: Stay | undefined;
  /** Its way, as far as tracking or the hand showed it. */
  readonly path: readonly Waypoint[];
  /** From 0 to 1: how surely what arrived is what left. */
  readonly certainty: number;
  /** The hand was never seen to let go of it. */
  readonly held: boolean;
}

/** Something like an object that came or went, and that no carry accounts for. */
export interface LooseEnd {
  readonly kind: 'left' | 'arrived';
  readonly time: number;
}

/** What the objects stage found. It is plain data, so it can be stored between stages. */
export interface Scene {
  readonly canvas: Size;
  readonly things: readonly Thing[];
  /** In order of time. */
  readonly carries: readonly Carry[];
  readonly looseEnds: readonly LooseEnd[];
}

export const stayAt = (thing: Pick<Thing, 'stays'>, time: number): Stay | undefined =>
  thing.stays.find(({ from, until }) => from <= time && time <= until);

/** Where a thing shows at a time: at rest, or on its way if it was tracked in that very frame. */
export function maskAt({ things, carries }: Scene, id: string, time: number): Mask | undefined {
  const thing = things.find((candidate) => candidate.id === id);
  const stay = thing && stayAt(thing, time);
  if (stay) return stay.hidden ? undefined : stay.mask;
  const carry = carries.findLast(({ thing, from }) => thing === id && from.until < time);
  const tracked = carry?.path.find((waypoint) => waypoint.time === time)?.mask;
  if (!carry || tracked) return tracked;
  // A valley of hand speed lies within a moment of the pick or the place, when the thing has barely left or come.
  if (time - carry.from.until < MOMENT_SECONDS) return carry.from.mask;
  const { to } = carry;
  return to && !to.hidden && time <= to.from && to.from - time < MOMENT_SECONDS ? to.mask : undefined;
}
