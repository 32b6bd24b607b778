import { distance, type Size } from '../box.ts';
import { palmCentre, type Hand } from './hand.ts';

export interface HandsFrame {
  /** Seconds. Frames come in order of time, and need not be evenly spaced. */
  readonly time: number;
  readonly hands: readonly Hand[];
}

export interface Sighting {
  readonly time: number;
  readonly hand: Hand;
}

/** One hand's sightings, in order of time. */
export type HandTrack = readonly Sighting[];

/** A hand that is unseen for longer starts a new track. */
export const LONGEST_GAP_SECONDS = 0.7;

/** In picture diagonals. A hand that turns up farther than this from where one was last seen is another hand. */
const LONGEST_JUMP = 0.3;

export const diagonalOf = ({ width, height }: Size): number => Math.hypot(width, height);

/** Links the hands of each frame to those before it, nearest pair first. Every hand ends up in exactly one track. */
export function trackHands(frames: readonly HandsFrame[], size: Size): HandTrack[] {
  const tracks: Sighting[][] = [];
  const latest = (track: HandTrack): Sighting => track[track.length - 1];
  let open: Sighting[][] = [];
  for (const { time, hands } of frames) {
    open = open.filter((track) => time - latest(track).time <= LONGEST_GAP_SECONDS);
    const pairs = open
      .flatMap((track) =>
        hands.map((hand) => ({ track, hand, jump: distance(palmCentre(hand), palmCentre(latest(track).hand)) })),
      )
      .filter(({ jump }) => jump <= LONGEST_JUMP * diagonalOf(size))
      .sort((a, b) => a.jump - b.jump);
    const unlinked = new Set(hands);
    for (const { track, hand } of pairs) {
      if (latest(track).time < time && unlinked.delete(hand)) track.push({ time, hand });
    }
    const started = [...unlinked].map((hand) => [{ time, hand }]);
    tracks.push(...started);
    open.push(...started);
  }
  return tracks;
}
