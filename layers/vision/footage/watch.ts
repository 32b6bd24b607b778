import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { ModelStore } from '../../../models/load.ts';
import { lookForHands, type HandLook } from '../hands/follow.ts';
import { HandFinder } from '../hands/hand-finder.ts';
import type { Picture } from '../picture.ts';
import { Paused, Stretch } from '../stretch.ts';
import { bookmarkOf, type Bookmark, type PlacedFrame, type VideoFrame } from '../video/read-video.ts';
import { CUT_REACH, isCut, thumbnailOf } from './cuts.ts';
import type { Footage, Moment } from './footage.ts';
import type { FrameStore } from './frame-store.ts';
import { denoised, noiseIn, type Noise } from './noise.ts';
import { withoutPhantoms } from './phantoms.ts';
import { readAhead } from './read-ahead.ts';
import type { Change } from './rest-watcher.ts';
import { openingState, ShotWatcher, type ShotState } from './shot-watcher.ts';
import { canvasFor } from './view.ts';

/** In seconds. */
const LONGEST_GAP = 0.2;
const FRAMES_AHEAD = 4;

/** A frame, with all that the steps ahead of the watcher must remember of it in order to go on. */
interface Frame extends VideoFrame {
  /** As it was decoded, where `picture` has been cleaned of noise. */
  readonly decoded: Picture;
  readonly noise?: Noise;
  readonly cut: boolean;
  /** Its own and those of the frames just before it in its shot, the latest first. */
  readonly thumbnails: readonly Picture[];
  readonly look?: HandLook;
}

/** `source` is the first frame of the video at or after this one. */
type Sourced<Shown> = Shown & { readonly source: PlacedFrame };

/** Where a stretch stopped. */
interface Stop {
  readonly shot: ShotState;
  readonly last: Frame;
  readonly next: Bookmark;
  readonly moments: Moment[];
  readonly changes: Change[];
}

/**
 * Runs every cheap signal over the frames in one pass, and keeps the frames in `store` for a closer look.
 * Decoding, the hand models and the store each work on other threads, a few frames apart. Without `models`, no hands
 * are looked for.
 */
export async function watch(
  framesFrom: (bookmark?: Bookmark) => AsyncIterable<PlacedFrame>,
  store: FrameStore,
  models: ModelStore | undefined,
  onTime: (seconds: number) => void,
  stretch = new Stretch(),
): Promise<Footage> {
  const kept = await stretch.step<{ stop?: Stop }>('watch', () => ({}));
  const { moments = [], changes = [] } = kept.stop ?? {};
  let last = kept.stop?.last;
  let shot = kept.stop && new ShotWatcher(kept.stop.shot);
  const endShot = (): void => {
    for (const change of shot?.finish() ?? []) changes.push({ ...change, frame: moments.length - 1 });
  };

  // With few cores the hand models get one thread, since the decoder and the watcher need the others.
  const finder = models && HandFinder.load(models, { threads: availableParallelism() >= 4 ? 2 : 1, lane: 'quick' });
  // A failure of these is thrown by a later `await`; until then it must not count as unhandled.
  finder?.catch(() => {});
  let storing = Promise.resolve();
  const frames = withRests(framesFrom(kept.stop?.next), last && { time: last.time, picture: last.decoded });
  const cleaned = readAhead(inShots(frames, last), FRAMES_AHEAD);
  for await (const { source, ...frame } of readAhead(withHands(cleaned, finder, last), FRAMES_AHEAD)) {
    await storing;
    if (stretch.isOver() && shot && last) {
      kept.stop = { shot: shot.state(), last, next: bookmarkOf(source), moments, changes };
      throw new Paused();
    }
    storing = store.put(moments.length, frame.picture);
    storing.catch(() => {});
    // The other threads get their next work before this one is busy.
    await setImmediate();

    if (!shot || frame.cut) {
      endShot();
      shot = new ShotWatcher(openingState(frame.picture));
    }
    const hands = frame.look === last?.look ? undefined : frame.look?.hands;
    const { moment, settled } = shot.next(frame, hands);
    changes.push(...settled.map((change) => ({ ...change, frame: moments.length })));
    moments.push(frame.cut ? { ...moment, cut: true } : moment);
    onTime(frame.time);
    last = frame;
  }
  await storing;
  if (!last) throw new Error('There are no frames to watch.');
  endShot();
  return withoutPhantoms({ canvas: canvasFor(last.picture), moments, changes });
}

/** Screen recorders save no frames while nothing moves, and those are the very moments that show things at rest. */
async function* withRests(frames: AsyncIterable<PlacedFrame>, last?: VideoFrame): AsyncGenerator<Sourced<VideoFrame>> {
  for await (const source of frames) {
    while (last && source.time - last.time > 1.5 * LONGEST_GAP) {
      last = { time: last.time + LONGEST_GAP, picture: last.picture };
      yield { ...last, source };
    }
    last = { time: source.time, picture: source.picture };
    yield { ...last, source };
  }
}

/** Marks the cuts, and cleans each shot of the noise that its first frame shows. */
async function* inShots(
  frames: AsyncIterable<Sourced<VideoFrame>>,
  last?: Frame,
): AsyncGenerator<Sourced<Frame>, void> {
  let before = last?.thumbnails ?? [];
  let noise = last?.noise;
  const coming: { frame: Sourced<VideoFrame>; thumbnail: Picture }[] = [];
  const release = (): Sourced<Frame> => {
    const after = coming.map(({ thumbnail }) => thumbnail);
    const cut = isCut(before, after);
    const { frame } = coming.shift()!;
    if (cut || before.length === 0) noise = noiseIn(frame.picture);
    before = [after[0], ...before].slice(0, cut ? 1 : CUT_REACH);
    const picture = noise ? denoised(frame.picture, noise) : frame.picture;
    return { ...frame, picture, decoded: frame.picture, noise, cut, thumbnails: before };
  };
  for await (const frame of frames) {
    if (coming.push({ frame, thumbnail: thumbnailOf(frame.picture) }) === CUT_REACH) yield release();
  }
  while (coming.length > 0) yield release();
}

async function* withHands(
  frames: AsyncIterable<Sourced<Frame>>,
  finder: Promise<HandFinder> | undefined,
  last?: Frame,
): AsyncGenerator<Sourced<Frame>, void> {
  let look = last?.look;
  for await (const frame of frames) {
    look = finder && (await lookForHands(await finder, frame.time, frame.picture, frame.cut ? undefined : look));
    yield { ...frame, look };
  }
}
