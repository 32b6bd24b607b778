import { grown, shared, wholeOf } from '../box.ts';
import { unlikeness } from '../difference.ts';
import type { Picture } from '../picture.ts';
import type { HandFinder } from './hand-finder.ts';
import { boxAround, type Hand } from './hand.ts';

/** In seconds. A search costs as much as following three hands, so a second hand is searched for less often. */
const FOLLOW_INTERVAL = 0.18;
const SECOND_HAND_INTERVAL = 0.55;
/** Places compared between two pictures: enough that a few fall on a fingertip. */
const PROBES = 8000;
const FEW = 3;

/** The latest look for hands. It is plain data. */
export interface HandLook {
  readonly time: number;
  /** In pixels of the frame. */
  readonly hands: readonly Hand[];
  /** For each hand, the picture that it was last read from. */
  readonly sources: readonly Picture[];
  readonly searched: { readonly time: number; readonly picture: Picture };
}

/** Follows the hands of the last look into a frame, and searches for more. Gives `last` itself if no look is due. */
export async function lookForHands(
  finder: HandFinder,
  time: number,
  picture: Picture,
  last?: HandLook,
): Promise<HandLook> {
  if (last && time - last.time < FOLLOW_INTERVAL) return last;
  // One hand often lies idle, and need not be read again.
  const idle = new Map(last?.hands.map((hand, index) => [hand, last.sources[index]]));
  for (const [hand, source] of idle) if (hasStirred(picture, source, boxAround(hand.landmarks))) idle.delete(hand);
  const lookOf = (hands: Hand[], searched: HandLook['searched']): HandLook => ({
    time,
    hands,
    sources: hands.map((hand) => idle.get(hand) ?? picture),
    searched,
  });

  const moving = last?.hands.filter((hand) => !idle.has(hand)) ?? [];
  const followed = await finder.follow(picture, moving, [...idle.keys()]);
  if (last && followed.length >= last.hands.length) {
    const isSoon = followed.length > 0 && time - last.searched.time < SECOND_HAND_INTERVAL;
    if (isSoon || !hasStirred(picture, last.searched.picture)) return lookOf(followed, last.searched);
  }
  return lookOf(await finder.search(picture, followed), { time, picture });
}

function hasStirred(picture: Picture, earlier: Picture, area = wholeOf(picture)): boolean {
  const { width, height, data } = picture;
  const step = Math.ceil(Math.sqrt((width * height) / PROBES));
  const { left, top, right, bottom } = shared(grown(area, step), wholeOf(picture));
  let count = 0;
  for (let y = top | 0; y < bottom; y += step) {
    for (let at = 3 * (y * width + (left | 0)); at < 3 * (y * width + right); at += 3 * step)
      if (unlikeness(data, at, earlier.data, at) > 1 && ++count === FEW) return true;
  }
  return false;
}
