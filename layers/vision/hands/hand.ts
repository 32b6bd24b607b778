import type { XY } from '../box.ts';
import type { Box } from '../picture.ts';

export interface Hand {
  /** MediaPipe's 21 points, in pixels of the picture: the wrist, then four to a finger from the thumb on, tip last. */
  readonly landmarks: readonly XY[];
  /** How sure the landmark model is that this is a hand, from 0 to 1. */
  readonly score: number;
}

const GRIPPING_FINGERTIPS = [4, 8, 12];

export function centroid(points: readonly XY[]): XY {
  const mean = (axis: 0 | 1): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

export function boxAround(points: readonly XY[]): Box {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

export const fingertipsOf = (hand: Hand): XY[] => GRIPPING_FINGERTIPS.map((tip) => hand.landmarks[tip]);

/** Where a held object would be: between the tips of the thumb and the first two fingers. */
export const gripPoint = (hand: Hand): XY => centroid(fingertipsOf(hand));

/** Halfway from the wrist to the middle knuckle. It is steadier than the fingers, which an object often hides. */
export const palmCentre = ({ landmarks }: Hand): XY => centroid([landmarks[0], landmarks[9]]);

/** The diagonal of the box around the hand, in pixels. */
export function handSize(hand: Hand): number {
  const { left, top, right, bottom } = boxAround(hand.landmarks);
  return Math.hypot(right - left, bottom - top);
}
