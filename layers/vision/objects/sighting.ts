import { gapBetween, longSideOf } from '../box.ts';
import { overlap, type Mask } from '../mask.ts';
import type { Palette } from '../palette.ts';
import type { Dates } from './dating.ts';

/** Something that seems to have left a place, or to have arrived in one. */
export interface Sighting extends Dates {
  readonly kind: 'left' | 'arrived';
  /** The frame that `mask` is from. */
  readonly frame: number;
  /** A frame that shows the place without it. */
  readonly emptyFrame: number;
  readonly mask: Mask;
  readonly palette: Palette;
  /** From 0 to 1: how surely it is an object at rest, and not a shadow, a sleeve or uncovered background. */
  readonly score: number;
  /** The share of it that could be a shadow. */
  readonly shade: number;
  /** The share of its outline that is an edge in `emptyFrame` too. */
  readonly traced: number;
  /** From 0 to 1: how surely nothing but shadows changed about it, as is never so of a part of a person. */
  readonly isolated: number;
  /** For how many seconds, up to about one, it was seen to lie still. */
  readonly still: number;
  /** Its place was seen at rest with no arm touching it. */
  readonly alone: boolean;
}

/** A sighting that scores less is dropped. */
export const MIN_SCORE = 0.1;

/** Whether something surely came or went, so that it must be accounted for. */
export const isCertain = ({ score, alone }: Sighting): boolean => score > (alone ? 0.8 : 0.95);

/** Whether two sightings' dates allow them to have happened at once. */
export const coincide = (a: Dates, b: Dates, slackFrames = 0): boolean =>
  a.lastOld < b.firstNew + slackFrames && b.lastOld < a.firstNew + slackFrames;

/** The share of the smaller of two sightings that lies in the other. */
export const sharedPlace = (a: { mask: Mask }, b: { mask: Mask }): number =>
  overlap(a.mask, b.mask) / Math.min(a.mask.area, b.mask.area);

/** Whether two sightings tell of one event: an object and its part, or an object and what it covers or uncovers. */
export const oneEvent = (a: Sighting, b: Sighting): boolean => a === b || (coincide(a, b) && sharedPlace(a, b) > 0.3);

/** Whether two things came or went side by side, as an object and its shadow do. A shadow is dated less exactly. */
export const adjoin = (a: Sighting, b: Sighting): boolean =>
  coincide(a, b, Math.max(a.shade, b.shade) > 0.7 ? 5 : 0) &&
  gapBetween(a.mask.box, b.mask.box) < 0.3 * Math.max(longSideOf(a.mask.box), longSideOf(b.mask.box));
