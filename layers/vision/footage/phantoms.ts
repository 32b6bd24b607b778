import { boxAround, type Hand } from '../hands/hand.ts';
import { clutterIn } from './clutter.ts';
import type { Footage } from './footage.ts';

const SURE = 0.75;
/** About three seconds. */
const FRAMES_ABOUT = 30;

/** The hand models take some things, such as an orange cup, for a hand. They are never sure of it, and it never stirs. */
export function withoutPhantoms(footage: Footage): Footage {
  const { moments, canvas } = footage;
  const isReal = ({ score, landmarks }: Hand, frame: number): boolean =>
    score > SURE ||
    moments
      .slice(Math.max(0, frame - FRAMES_ABOUT), frame + FRAMES_ABOUT)
      .some(({ clutter }) => clutterIn(clutter, canvas, boxAround(landmarks)) > 0.1);
  return {
    ...footage,
    moments: moments.map((moment, frame) => ({
      ...moment,
      hands: moment.hands?.filter((hand) => isReal(hand, frame)),
    })),
  };
}
