import { differs } from '../difference.ts';
import { shareOf, type Mask } from '../mask.ts';
import type { Picture } from '../picture.ts';

/** A frame in which a thing would show, against one in which it would not. */
export interface Comparison {
  readonly frame: number;
  readonly emptyFrame: number;
  readonly shown: Picture;
  readonly other: Picture;
  /** No arm was touching the place when it settled. */
  readonly alone: boolean;
}

/** The share of a mask that changed at all. The test is keen, for the sake of white things on white tables. */
export const changedShare = ({ shown, other }: Comparison, mask: Mask): number =>
  shareOf(mask, (x, y) => differs(shown, other, x, y, 0.4));
