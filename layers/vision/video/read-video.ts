import { FFmpegError, Frame } from 'node-av/lib';
import type { Picture } from '../picture.ts';
import { checkWhole } from './check-whole.ts';
import { Converter } from './converter.ts';
import { decode, type DecodedFrame } from './decode.ts';
import { type Display, displaySize, readDisplay, scaled, type Size } from './display.ts';
import { allocated, check } from './ffmpeg.ts';
import { identify } from './identify.ts';
import { Sampler } from './sampler.ts';
import { openSource, type Source } from './source.ts';
import { VideoError } from './video-error.ts';

export interface VideoFrame {
  /** Seconds since the first frame. */
  readonly time: number;
  readonly picture: Picture;
}

export interface FrameOptions {
  /** The most frames to yield in a second, apart from the very last. A slower video's frames are not repeated. */
  readonly fps: number;
  /** Larger pictures are scaled down until their long side is this many pixels. */
  readonly longSide: number;
}

/** A video file, with its upright size in square pixels. It holds nothing open except while frames are being read. */
export interface Video extends Size {
  /** The header's length, if it has one. Once `frames` has run to its end, the true length. */
  readonly seconds: number | undefined;
  /** Reads from the start on each call. The first and last frames are always among those yielded, all of one size. */
  frames(options: FrameOptions): AsyncIterable<VideoFrame>;
}

/** Each decoding thread works one frame ahead and holds that frame, so large pictures get fewer threads. */
const PIXELS_AHEAD = 2 * 3840 * 2160;
const MOST_THREADS = 5;

/** Opens a video. Both this and `frames` throw a `VideoError` for a file that cannot be read whole. */
export async function openVideo(path: string): Promise<Video> {
  const container = await identify(path);
  using source = await openSource(path, container).catch((error: unknown) => {
    // A header that cannot be read has usually been cut off, which is the more useful thing to say.
    if (error instanceof VideoError && error.fault === 'damaged') checkWhole(path, container);
    throw error;
  });
  checkWhole(path, container);
  const { display, size } = await inspectStart(source);
  const threads = Math.max(1, Math.min(MOST_THREADS, Math.floor(PIXELS_AHEAD / (size.width * size.height))));

  const video = {
    ...size,
    seconds: source.seconds,
    async *frames({ fps, longSide }: FrameOptions): AsyncGenerator<VideoFrame> {
      if (!(fps > 0 && fps < Infinity && longSide >= 1)) throw new RangeError('fps and longSide must be positive.');
      using source = await openSource(path, container);
      const shrink = Math.min(1, Math.floor(longSide) / Math.max(size.width, size.height));
      using converter = new Converter(display, scaled(size, shrink));
      try {
        video.seconds = yield* convertAhead(sample(source, fps, threads), converter);
      } catch (cause) {
        if (!(cause instanceof FFmpegError) || cause.isENOMEM) throw cause;
        throw new VideoError(path, 'unsupported', 'its pictures cannot be turned into RGB', { cause });
      }
    },
  };
  return video;
}

/** Headers can be wrong or silent about the picture, so the first frame speaks for it. A second shows that it moves. */
async function inspectStart(source: Source): Promise<{ display: Display; size: Size }> {
  let first: { display: Display; size: Size } | undefined;
  for await (const { frame } of decode(source, { threads: 1 })) {
    if (first) return first;
    const display = readDisplay(source.stream, frame);
    first = { display, size: displaySize(frame, display) };
  }
  throw first ? new VideoError(source.path, 'still') : new VideoError(source.path, 'damaged', 'it has no frames');
}

async function* sample(source: Source, fps: number, threads: number): AsyncGenerator<DecodedFrame> {
  const sampler = new Sampler(fps);
  using held = allocated(new Frame());
  let passedOver: DecodedFrame | undefined;
  for await (const decoded of decode(source, { threads, canSkip: (time) => sampler.canSkip(time) })) {
    const { chosen, previousAt } = sampler.choose(decoded.time);
    if (passedOver && previousAt !== undefined) yield { ...passedOver, time: previousAt };
    held.unref();
    passedOver = chosen ? undefined : { ...decoded, frame: held };
    if (chosen) yield decoded;
    else check(held.ref(decoded.frame), 'Holding a frame');
  }
  if (passedOver) yield passedOver;
}

/**
 * Yields each picture only once the next is being converted and the decoder's threads have packets, so that they all
 * work while the caller keeps the main thread busy. Returns the time at which the last frame ends.
 */
async function* convertAhead(
  frames: AsyncIterable<DecodedFrame>,
  converter: Converter,
): AsyncGenerator<VideoFrame, number> {
  let converting: Promise<VideoFrame> | undefined;
  let settled: Promise<unknown> | undefined;
  let seconds = 0;
  try {
    for await (const { frame, time, end } of frames) {
      const ready = await converting;
      converting = converter.convert(frame).then((picture) => ({ time, picture }));
      settled = Promise.allSettled([converting]);
      seconds = end;
      if (ready) yield ready;
    }
    if (converting) yield await converting;
    return seconds;
  } finally {
    // The converter must not be freed under a running conversion.
    await settled;
  }
}
