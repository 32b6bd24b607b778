import { rm } from 'node:fs/promises';
import {
  AV_CODEC_FLAG_GLOBAL_HEADER,
  AV_PIX_FMT_RGB24,
  AV_PIX_FMT_YUV420P,
  AVCOL_PRI_BT709,
  AVCOL_RANGE_MPEG,
  AVCOL_SPC_BT709,
  AVCOL_TRC_BT709,
  AVERROR_EAGAIN,
  AVERROR_EOF,
  FF_ENCODER_LIBX264,
} from 'node-av/constants';
import {
  Codec,
  CodecContext,
  Dictionary,
  FFmpegError,
  FilterGraph,
  FormatContext,
  Frame,
  Packet,
  Rational,
} from 'node-av/lib';
import { InputError } from '../../plan/errors.ts';
import type { Picture } from '../picture.ts';
import type { Size } from './display.ts';
import { allocated, check, fileUrl } from './ffmpeg.ts';

/** Writes pictures of one size as an H.264 MP4, one at a time. An odd width or height loses its last pixel. */
export async function writeVideo(
  path: string,
  frames: Iterable<Picture> | AsyncIterable<Picture>,
  { fps }: { readonly fps: number },
): Promise<void> {
  await using output = new FormatContext();
  check(output.allocOutputContext2(null, 'mp4', fileUrl(path)), 'Setting up the MP4');
  const status = await output.openOutput();
  if (status < 0) {
    const reason = FFmpegError.strerror(status);
    throw new InputError(
      `${JSON.stringify(path)} cannot be written (${reason}). Choose a folder that you can write to.`,
    );
  }
  try {
    await encode(output, frames, fps);
  } catch (error) {
    await output.closeOutput();
    await rm(path, { force: true });
    throw error;
  }
}

async function encode(
  output: FormatContext,
  pictures: Iterable<Picture> | AsyncIterable<Picture>,
  fps: number,
): Promise<void> {
  using encoder = new CodecContext();
  using graph = allocated(new FilterGraph());
  using yuv = allocated(new Frame());
  let previous: Picture | undefined;
  let pts = 0n;
  for await (const picture of pictures) {
    const { width, height, data } = picture;
    if (!previous) await start(output, encoder, graph, picture, fps);
    else if (width !== previous.width || height !== previous.height)
      throw new RangeError('The pictures differ in size.');
    const pixels = Buffer.from(data.buffer, data.byteOffset, data.length);
    using rgb = Frame.fromVideoBuffer(pixels, { width, height, format: AV_PIX_FMT_RGB24, pts: pts++ });
    check(graph.getFilter('buffer@in')!.buffersrcAddFrameSync(rgb), 'Queueing a picture');
    check(await graph.getFilter('buffersink@out')!.buffersinkGetFrame(yuv), 'Converting a picture');
    await writeFrame(output, encoder, yuv);
    yuv.unref();
    // The frame only borrowed the picture's bytes, so they had to stay in reach until here.
    previous = picture;
  }
  if (!previous) throw new RangeError('A video needs at least one picture.');
  await writeFrame(output, encoder, null);
  check(await output.writeTrailer(), 'Finishing the MP4');
}

async function start(
  output: FormatContext,
  encoder: CodecContext,
  graph: FilterGraph,
  { width, height }: Size,
  fps: number,
): Promise<void> {
  const codec = Codec.findEncoderByName(FF_ENCODER_LIBX264);
  const rate = Math.round(fps * 1000);
  encoder.allocContext3(codec);
  encoder.width = width - (width % 2);
  encoder.height = height - (height % 2);
  encoder.timeBase = new Rational(1000, rate);
  encoder.framerate = new Rational(rate, 1000);
  encoder.pixelFormat = AV_PIX_FMT_YUV420P;
  encoder.colorSpace = AVCOL_SPC_BT709;
  encoder.colorPrimaries = AVCOL_PRI_BT709;
  encoder.colorTrc = AVCOL_TRC_BT709;
  encoder.colorRange = AVCOL_RANGE_MPEG;
  // A fixed count, so that the same pictures give the same file whatever the number of cores.
  encoder.threadCount = 2;
  encoder.setFlags(AV_CODEC_FLAG_GLOBAL_HEADER);
  using quality = Dictionary.fromObject({ preset: 'veryfast', crf: 18 });
  check(await encoder.open2(codec, quality), 'Opening the encoder');

  const filters = [
    `buffer@in=video_size=${width}x${height}:pix_fmt=rgb24:time_base=1000/${rate}`,
    `crop=${encoder.width}:${encoder.height}:0:0`,
    'scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd',
    'format=yuv420p',
    'buffersink@out',
  ];
  graph.nbThreads = 1;
  check(graph.parse2(filters.join(',')), 'Building the filters');
  check(graph.configSync(), 'Setting up the filters');

  const stream = output.newStream();
  stream.timeBase = encoder.timeBase;
  check(stream.codecpar.fromContext(encoder), 'Describing the stream');
  using layout = Dictionary.fromObject({ movflags: 'faststart' });
  check(await output.writeHeader(layout), 'Starting the MP4');
}

/** Null in place of a frame writes out all that the encoder still holds. */
async function writeFrame(output: FormatContext, encoder: CodecContext, frame: Frame | null): Promise<void> {
  using packet = allocated(new Packet());
  check(await encoder.sendFrame(frame), 'Encoding a frame');
  for (;;) {
    const status = await encoder.receivePacket(packet);
    if (status === AVERROR_EAGAIN || status === AVERROR_EOF) return;
    check(status, 'Encoding a frame');
    packet.duration = 1n;
    packet.rescaleTs(encoder.timeBase, output.streams[0].timeBase);
    check(await output.writeFrame(packet), 'Writing a frame');
  }
}
