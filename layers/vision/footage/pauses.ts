import { holds, without } from '../mask.ts';
import type { Footage } from './footage.ts';
import type { Change } from './rest-watcher.ts';

/** Nobody puts a thing down and has it gone again, and its place at rest, sooner than this. */
const BRIEF_SECONDS = 1.5;
const LONGEST_SECONDS = 30;
const JOINTS_OF_A_HAND = 5;
const MOST_KEPT = 0.4;

/**
 * The changes that were only an arm holding still, each with the frame in which the scene had settled without it.
 * The watcher cannot know these when it sees them, but they are soon undone, or have a hand in them.
 */
export function pausesIn({ canvas, moments, changes }: Footage): Map<Change, number> {
  const pauses = new Map<Change, number>();
  for (const [index, change] of changes.entries()) {
    const hands = moments.slice(Math.max(0, change.frame - 3), change.frame + 1).flatMap(({ hands = [] }) => hands);
    const hasHand = hands.some(
      ({ landmarks }) => landmarks.filter((joint) => holds(change.mask, joint)).length >= JOINTS_OF_A_HAND,
    );
    const isLarge = change.mask.area > 0.04 * canvas.width * canvas.height;
    const latest =
      moments[change.frame].time + (hasHand ? LONGEST_SECONDS : isLarge ? 3 * BRIEF_SECONDS : BRIEF_SECONDS);
    let kept = change.mask;
    for (let next = index + 1; next < changes.length && moments[changes[next].frame].time <= latest; next++) {
      const { frame, mask } = changes[next];
      if (frame > change.frame) kept = without(kept, mask);
      if (kept.area > MOST_KEPT * change.mask.area) continue;
      if (!moments.slice(change.frame + 1, frame + 1).some(({ cut }) => cut)) pauses.set(change, frame);
      break;
    }
  }
  return pauses;
}
