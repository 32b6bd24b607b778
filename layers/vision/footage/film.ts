import { LRUCache } from 'lru-cache';
import { wholeOf, type Size } from '../box.ts';
import type { Hand } from '../hands/hand.ts';
import type { Box, Picture } from '../picture.ts';
import { runsOf } from '../mask.ts';
import { clutterIn, clutterOf, type Clutter } from './clutter.ts';
import type { Footage, Moment } from './footage.ts';
import type { FrameStore } from './frame-store.ts';
import { pausesIn } from './pauses.ts';
import type { Change } from './rest-watcher.ts';
import { render } from './view.ts';

interface Shot {
  readonly of: Film;
  readonly firstFrame: number;
  readonly lastFrame: number;
}

/** The steadied video, or one shot of it, frame by frame, for the stages that look again at a few moments. */
export class Film {
  readonly footage: Footage;
  readonly canvas: Size;
  readonly whole: Box;
  readonly firstFrame: number;
  readonly lastFrame: number;
  /** Those that settled from `firstFrame` to `lastFrame`. */
  readonly changes: readonly Change[];
  /** The changes that were only an arm holding still, each with the frame in which it had gone. */
  readonly pauses: ReadonlyMap<Change, number>;
  private readonly store: FrameStore;
  /** By frame, the arms that the watcher took for a part of the resting scene. */
  private readonly pausing = new Map<number, Clutter[]>();
  private readonly changesByFrame: Map<number, Change[]>;
  private latest = 0;
  private parts: Film[] | undefined;
  private readonly originals: LRUCache<number, Picture>;
  private readonly pictures: LRUCache<number, Picture>;

  constructor(footage: Footage, store: FrameStore, shot?: Shot) {
    this.footage = footage;
    this.store = store;
    this.canvas = footage.canvas;
    this.whole = wholeOf(footage.canvas);
    this.firstFrame = shot?.firstFrame ?? 0;
    this.lastFrame = shot?.lastFrame ?? footage.moments.length - 1;
    this.changes = footage.changes.filter(({ frame }) => this.has(frame));
    this.changesByFrame = Map.groupBy(this.changes, ({ frame }) => frame);
    this.pauses = shot?.of.pauses ?? pausesIn(footage);
    for (const change of this.changes.filter((change) => this.pauses.has(change))) {
      const clutter = clutterOf(runsOf(change.mask), this.canvas);
      for (const frame of framesBetween(change.frame, this.pauses.get(change)!))
        this.pausing.set(frame, [...(this.pausing.get(frame) ?? []), clutter]);
    }
    this.originals =
      shot?.of.originals ?? new LRUCache({ max: 6, fetchMethod: (frame) => store.get(frame), ignoreFetchAbort: true });
    this.pictures =
      shot?.of.pictures ??
      new LRUCache({
        max: 240,
        fetchMethod: (frame) => this.crop(frame, this.whole, this.canvas),
        ignoreFetchAbort: true,
      });
  }

  /** The parts between cuts. Each keeps the video's frame numbers and times, and its canvas is its first frame's view. */
  shots(): Film[] {
    if (this.parts) return this.parts;
    const frames = framesBetween(this.firstFrame, this.lastFrame);
    const starts = frames.filter((frame) => frame === this.firstFrame || this.footage.moments[frame].cut);
    this.parts = starts.map((firstFrame, index) => {
      const lastFrame = (starts.at(index + 1) ?? this.lastFrame + 1) - 1;
      return new Film(this.footage, this.store, { of: this, firstFrame, lastFrame });
    });
    return this.parts;
  }

  shotAt(frame: number): Film {
    return this.shots().find((shot) => shot.has(frame))!;
  }

  has(frame: number): boolean {
    return frame >= this.firstFrame && frame <= this.lastFrame;
  }

  /** The whole canvas. Callers share it, so they must not draw on it. */
  picture(frame: number): Promise<Picture> {
    return this.pictures.forceFetch(frame);
  }

  /** A part of the canvas at any size, with all the detail that the frame has. */
  async crop(frame: number, box: Box, size: Size): Promise<Picture> {
    const original = this.originals.forceFetch(frame);
    // Callers often walk through the frames, so the next one is decoded on another thread meanwhile.
    const next = 2 * frame - this.latest;
    if (Math.abs(frame - this.latest) <= 3 && this.has(next)) this.originals.fetch(next).catch(() => {});
    this.latest = frame;
    return render(await original, this.footage.moments[frame], this.canvas, box, size);
  }

  timeOf(frame: number): number {
    return this.footage.moments[frame].time;
  }

  /** The last frame at or before a time, or else the first. */
  frameAt(time: number): number {
    let [low, high] = [this.firstFrame, this.lastFrame];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.timeOf(middle) <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** The frame that lies some seconds after another, or before it. */
  shifted(frame: number, seconds: number): number {
    return this.frameAt(this.timeOf(frame) + seconds + 1e-6);
  }

  /** The hands in this frame, or in a neighbour if the hand models skipped it. */
  handsAt(frame: number): readonly Hand[] {
    const handsIn = (near: number): Moment['hands'] => (this.has(near) ? this.footage.moments[near].hands : undefined);
    return handsIn(frame) ?? handsIn(frame - 1) ?? handsIn(frame + 1) ?? [];
  }

  /** The changes that settled in a frame. */
  changesAt(frame: number): readonly Change[] {
    return this.changesByFrame.get(frame) ?? [];
  }

  /** The share of a box that something in front of the resting scene covers. */
  clutterIn(frame: number, box: Box): number {
    let share = clutterIn(this.footage.moments[frame].clutter, this.canvas, box);
    for (const arm of this.pausing.get(frame) ?? []) share = Math.max(share, clutterIn(arm, this.canvas, box));
    return share;
  }
}

/** The frames from `first` to `last`, both included, in either direction. */
export function framesBetween(first: number, last: number): number[] {
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, step) => first + (last < first ? -step : step));
}
