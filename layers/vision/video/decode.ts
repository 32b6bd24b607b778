import {
  AV_CODEC_FLAG_OUTPUT_CORRUPT,
  AV_CODEC_ID_H264,
  AV_CODEC_ID_HEVC,
  AV_FRAME_FLAG_CORRUPT,
  AV_FRAME_FLAG_INTERLACED,
  AV_NOPTS_VALUE,
  AV_PKT_FLAG_CORRUPT,
  AV_PKT_FLAG_DISCARD,
  AVERROR_EAGAIN,
  AVERROR_EOF,
} from 'node-av/constants';
import { avGetCodecName, Codec, CodecContext, type CodecParameters, Frame, Packet } from 'node-av/lib';
import { Clock } from './clock.ts';
import { allocated, check } from './ffmpeg.ts';
import { MAX_VIDEO_SECONDS } from './limits.ts';
import { checkPictureSize, type Source, toSeconds } from './source.ts';
import { VideoError } from './video-error.ts';

export interface DecodedFrame {
  /** Valid until the next frame is asked for. */
  readonly frame: Frame;
  readonly time: number;
  readonly end: number;
}

export interface DecodeOptions {
  readonly threads: number;
  /** Asked in order of decoding. A frame that can be skipped is left out if no other is predicted from it. */
  readonly canSkip?: (time: number) => boolean;
}

/** Yields a video's frames in order of display, and throws at the first sign of damage or of a limit passed. */
export async function* decode(source: Source, { threads, canSkip }: DecodeOptions): AsyncGenerator<DecodedFrame> {
  const { path, stream } = source;
  const clock = new Clock();
  const stamp = (ticks: bigint): number | undefined =>
    ticks === AV_NOPTS_VALUE ? undefined : toSeconds(ticks, stream);
  const damaged = (): VideoError => new VideoError(path, 'damaged', `decoding fails near ${clock.end.toFixed(1)} s`);

  using decoder = new CodecContext();
  using frame = allocated(new Frame());
  openDecoder(decoder, source, threads);
  let skipping = marksUnreferencedFrames(stream.codecpar);

  for (const packet of videoPackets(source, damaged)) {
    if (packet && canSkip) {
      const time = packet.hasFlags(AV_PKT_FLAG_DISCARD) ? undefined : clock.peek(stamp(packet.pts));
      decoder.setOption('skip_frame', skipping && time !== undefined && canSkip(time) ? 'noref' : 'default');
    }
    if ((await decoder.sendPacket(packet)) < 0) throw damaged();
    for (;;) {
      // Sending does the waiting, except at the end, when the threads' last frames are collected.
      const status = packet ? decoder.receiveFrameSync(frame) : await decoder.receiveFrame(frame);
      if (status === AVERROR_EAGAIN || status === AVERROR_EOF) break;
      if (status < 0 || frame.decodeErrorFlags !== 0 || frame.hasFlags(AV_FRAME_FLAG_CORRUPT)) throw damaged();
      checkPictureSize(path, frame);
      // The two fields of a frame may come as two packets, and neither is whole without the other.
      if (frame.hasFlags(AV_FRAME_FLAG_INTERLACED)) skipping = false;

      const time = clock.advance(stamp(frame.bestEffortTimestamp), toSeconds(frame.duration, stream));
      if (time > MAX_VIDEO_SECONDS) throw new VideoError(path, 'too_long');
      yield { frame, time, end: clock.end };
    }
  }
}

/** The video stream's packets, then the null that tells a decoder to finish. */
function* videoPackets({ input, stream, container }: Source, damaged: () => Error): Generator<Packet | null> {
  using packet = allocated(new Packet());
  const isTransport = container === 'mpegts';
  // A stream that was joined or trimmed between keyframes opens with frames that no player shows.
  let started = !isTransport && stream.codecpar.codecId !== AV_CODEC_ID_HEVC;
  for (let status; (status = input.readFrameSync(packet)) !== AVERROR_EOF; packet.unref()) {
    if (status < 0) throw damaged();
    if (packet.streamIndex !== stream.index) continue;
    // In a transport stream this flag also marks the seam between two whole recordings.
    if (packet.hasFlags(AV_PKT_FLAG_CORRUPT) && !isTransport) throw damaged();
    started ||= packet.isKeyframe;
    if (started && packet.size > 0) yield packet;
  }
  yield null;
}

function openDecoder(decoder: CodecContext, { path, stream }: Source, threads: number): void {
  const { codecId, codecTagString } = stream.codecpar;
  const codec = Codec.findDecoder(codecId);
  const unsupported = new VideoError(
    path,
    'unsupported',
    `its codec is ${codecId ? avGetCodecName(codecId) : codecTagString}`,
  );
  if (!codec) throw unsupported;
  decoder.allocContext3(codec);
  check(decoder.parametersToContext(stream.codecpar), 'Setting up the decoder');
  decoder.pktTimebase = stream.timeBase;
  decoder.threadCount = threads;
  // Otherwise this decoder drops the frames that damage has spoilt, and says nothing.
  if (codecId === AV_CODEC_ID_HEVC) decoder.setFlags(AV_CODEC_FLAG_OUTPUT_CORRUPT);
  if (decoder.open2Sync(codec) < 0) throw unsupported;
}

/** HEVC's mark holds only within a temporal layer, so it is trusted where the `hvcC` record counts just one. */
function marksUnreferencedFrames({ codecId, extradata }: CodecParameters): boolean {
  if (codecId === AV_CODEC_ID_HEVC) return extradata?.[0] === 1 && ((extradata[21] >> 3) & 7) === 1;
  return codecId === AV_CODEC_ID_H264;
}
