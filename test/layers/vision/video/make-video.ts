import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as av from 'node-av/constants';
import { Codec, CodecContext, FilterGraph, FormatContext, Frame, Packet, Rational } from 'node-av/lib';
import { afterAll } from 'vitest';
import { allocated, check } from '../../../../layers/vision/video/ffmpeg.ts';
import { openVideo } from '../../../../layers/vision/video/read-video.ts';

// The AV1 encoder has a log of its own.
process.env.SVT_LOG = '0';

export const folder = mkdtempSync(join(tmpdir(), 'showtell-video-'));
afterAll(() => rmSync(folder, { recursive: true }));
let files = 0;
export const newPath = () => join(folder, `file-${files++}`);

export const WIDTH = 128;
export const HEIGHT = 96;
/** The upper two thirds of a drawn picture, in reading order. */
export const COLOURS = [
  [200, 40, 40],
  [40, 170, 60],
  [40, 60, 200],
  [180, 170, 60],
];

/** Four colours, which show any turn, mirroring or tint, above the frame's number in binary. */
export function drawPicture(number) {
  const data = new Uint8Array(WIDTH * HEIGHT * 3);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const bit = (number >> (x >> 4)) & 1 ? 220 : 30;
      data.set(y < 64 ? COLOURS[2 * (y >> 5) + (x >> 6)] : [bit, bit, bit], 3 * (y * WIDTH + x));
    }
  }
  return { width: WIDTH, height: HEIGHT, data };
}

export function pixelAt({ width, height, data }, x, y) {
  const at = 3 * (Math.floor(y * height) * width + Math.floor(x * width));
  return [...data.subarray(at, at + 3)];
}

export const numberOf = (picture) =>
  [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, bit) => sum + (+(pixelAt(picture, (bit + 0.5) / 8, 5 / 6)[1] > 125) << bit), 0);

/** The largest difference in any channel between a picture's four colours and those that were drawn. */
export const colourError = (picture) =>
  Math.max(
    ...COLOURS.flatMap((colour, index) =>
      pixelAt(picture, index % 2 ? 0.75 : 0.25, index < 2 ? 1 / 6 : 0.5).map((value, c) => Math.abs(value - colour[c])),
    ),
  );

export async function readAll(path, options = {}) {
  const video = await openVideo(path);
  const statedSeconds = video.seconds;
  const frames = await Array.fromAsync(video.frames({ fps: 10, longSide: WIDTH, ...options }));
  const pictures = frames.map(({ picture }) => picture);
  return { video, statedSeconds, pictures, times: frames.map(({ time }) => time), numbers: pictures.map(numberOf) };
}

export function saved(bytes, path = newPath()) {
  writeFileSync(path, bytes);
  return path;
}

export const edited = (path, edit) => saved(edit(readFileSync(path)));

const QUICK = {
  libx264: { preset: 'veryfast', crf: 14, 'x264-params': 'b-adapt=0:scenecut=0:keyint=15' },
  libx265: { preset: 'ultrafast', crf: 14, 'x265-params': 'log-level=none:info=0:pools=none:keyint=15' },
  'libvpx-vp9': { deadline: 'realtime', 'cpu-used': 8, crf: 10, b: 0 },
  libsvtav1: { preset: 10, crf: 5, 'svtav1-params': 'enable-tf=0' },
};

/** Encodes drawn pictures, one second of them unless told otherwise. The file has no extension. */
export function makeVideo({ format = 'mp4', muxing = {}, audioSeconds = 0, tracks = undefined, ...only } = {}) {
  const path = newPath();
  const output = new FormatContext();
  check(output.allocOutputContext2(null, format, path), 'muxer');
  const streams = [
    ...(audioSeconds ? [addSilence(output, audioSeconds)] : []),
    ...(tracks ?? [only]).map((track) => addPictures(output, track)),
  ];
  check(output.openOutputSync(), 'open');
  setOptions(output, muxing);
  check(output.writeHeaderSync(), 'header');
  for (const { stream, packets, timeBase } of streams) {
    for (const packet of packets) {
      packet.streamIndex = stream.index;
      packet.rescaleTs(timeBase, stream.timeBase);
      check(output.interleavedWriteFrameSync(packet), 'write');
    }
  }
  check(output.writeTrailerSync(), 'trailer');
  output.closeOutputSync();
  output.freeContext();
  return path;
}

/** `ticks` gives each frame's time in units of 1/fps. `matrix` is a, b, c and d of the display matrix. */
function addPictures(output, track) {
  const { codec = 'libx264', fps = 30, filters = 'format=yuv420p', options, matrix, disposition = 0 } = track;
  const { ticks = Array.from({ length: fps }, (_, index) => index), trim } = track;
  using graph = allocated(new FilterGraph());
  const source = `buffer@in=video_size=${WIDTH}x${HEIGHT}:pix_fmt=rgb24:time_base=1/${fps}:pixel_aspect=1`;
  // A frame only borrows the drawn bytes, so they are copied before any filter writes in place.
  check(graph.parse2(`${source},copy,${filters},buffersink@out`), 'filters');
  check(graph.configSync(), 'filters');
  const frames = ticks.map((tick, number) => {
    const shape = { width: WIDTH, height: HEIGHT, format: av.AV_PIX_FMT_RGB24, pts: BigInt(tick) };
    graph
      .getFilter('buffer@in')
      .buffersrcAddFrameSync(Frame.fromVideoBuffer(Buffer.from(drawPicture(number).data), shape));
    const frame = allocated(new Frame());
    check(graph.getFilter('buffersink@out').buffersinkGetFrameSync(frame), 'filter');
    return frame;
  });

  const [{ width, height, format, sampleAspectRatio, colorSpace, colorRange, colorTrc, colorPrimaries }] = frames;
  const look = {
    width,
    height,
    pixelFormat: format,
    sampleAspectRatio,
    colorSpace,
    colorRange,
    colorTrc,
    colorPrimaries,
  };
  const timing = { timeBase: new Rational(1, fps), framerate: new Rational(fps, 1) };
  const added = addStream(
    output,
    codec,
    { ...look, ...timing },
    { ...(QUICK[codec] ?? { qmax: 2 }), ...options },
    frames,
  );
  for (const packet of added.packets) packet.duration = 1n;
  added.stream.disposition = disposition;
  added.stream.sampleAspectRatio = sampleAspectRatio;
  const attach = (type, words) => added.stream.codecpar.addCodedSideData(type, Buffer.from(words.buffer));
  if (trim) attach(av.AV_PKT_DATA_FRAME_CROPPING, Uint32Array.from(trim));
  if (matrix) {
    const [a, b, c, d] = matrix.map((value) => value << 16);
    attach(av.AV_PKT_DATA_DISPLAYMATRIX, Int32Array.of(a, b, 0, c, d, 0, 0, 0, 1 << 30));
  }
  return added;
}

/** One by one, since a dictionary given to `open2Sync` is freed twice. */
function setOptions(target, options) {
  for (const [name, value] of Object.entries(options)) {
    check(target.setOption(name, String(value), av.AV_OPT_TYPE_STRING, av.AV_OPT_SEARCH_CHILDREN), name);
  }
}

function addSilence(output, seconds) {
  const sound = { sampleRate: 8000, channelLayout: av.AV_CHANNEL_LAYOUT_MONO };
  const frames = Array.from({ length: Math.ceil((seconds * 8000) / 1024) }, (_, index) =>
    Frame.fromAudioBuffer(Buffer.alloc(4096), {
      ...sound,
      nbSamples: 1024,
      format: av.AV_SAMPLE_FMT_FLTP,
      pts: BigInt(index * 1024),
    }),
  );
  const settings = { ...sound, sampleFormat: av.AV_SAMPLE_FMT_FLTP, timeBase: new Rational(1, 8000) };
  return addStream(output, 'aac', settings, {}, frames);
}

function addStream(output, name, settings, options, frames) {
  const codec = Codec.findEncoderByName(name);
  using encoder = new CodecContext();
  encoder.allocContext3(codec);
  Object.assign(encoder, settings);
  if (output.oformat.hasFlags(av.AVFMT_GLOBALHEADER)) encoder.setFlags(av.AV_CODEC_FLAG_GLOBAL_HEADER);
  setOptions(encoder, options);
  check(encoder.open2Sync(codec), name);
  const packets = [];
  for (const frame of [...frames, null]) {
    check(encoder.sendFrameSync(frame), 'encode');
    frame?.free();
    for (let packet; encoder.receivePacketSync((packet = allocated(new Packet()))) === 0;) packets.push(packet);
  }
  const stream = output.newStream();
  stream.codecpar.fromContext(encoder);
  stream.timeBase = settings.timeBase;
  return { stream, packets, timeBase: settings.timeBase };
}

/** WebM as a browser records it: no length, no index, and no size on the segment or on any cluster. */
export function makeBrowserRecording(track = {}) {
  const live = makeVideo({
    format: 'webm',
    codec: 'libvpx-vp9',
    muxing: { live: 1, cluster_time_limit: 300 },
    ...track,
  });
  return edited(live, (bytes) => {
    const cluster = Buffer.from('1f43b675', 'hex');
    for (let at = bytes.indexOf(cluster); at >= 0; at = bytes.indexOf(cluster, at + 1)) {
      const sizeLength = Math.clz32(bytes[at + 4]) - 23;
      bytes.fill(0xff, at + 4, at + 4 + sizeLength)[at + 4] = 0xff >> (sizeLength - 1);
    }
    return bytes;
  });
}

/** A clean second of video in each layout that has its own way of being cut off. */
export const LAYOUTS = {
  'an MP4': () => makeVideo(),
  'an MP4 with its index first': () => makeVideo({ muxing: { movflags: 'faststart' } }),
  'a fragmented MP4': () => makeVideo({ muxing: { movflags: 'frag_keyframe+empty_moov' } }),
  'HEVC in a MOV': () => makeVideo({ format: 'mov', codec: 'libx265' }),
  'VP9 in a WebM': () => makeVideo({ format: 'webm', codec: 'libvpx-vp9' }),
  'AV1 in an MKV': () => makeVideo({ format: 'matroska', codec: 'libsvtav1' }),
  "a browser's recording": () => makeBrowserRecording(),
  'MJPEG in an AVI': () => makeVideo({ format: 'avi', codec: 'mjpeg', filters: 'format=yuvj422p' }),
  'an AVI whose header was never filled in': () =>
    edited(makeVideo({ format: 'avi', codec: 'mpeg4' }), (bytes) => {
      bytes.writeUInt32LE(0xffffffff, 4);
      bytes.writeUInt32LE(0xffffffff, bytes.indexOf('movi') - 4);
      bytes.writeUInt32LE(2 ** 30, bytes.indexOf('strh') + 40);
      return bytes.subarray(0, bytes.lastIndexOf('idx1'));
    }),
  'a GIF': () => makeVideo({ format: 'gif', codec: 'gif', filters: 'elbg=codebook_length=16:seed=1:pal8=1' }),
  'a transport stream': () => makeVideo({ format: 'mpegts' }),
  "a camcorder's transport stream": () => makeVideo({ format: 'mpegts', muxing: { mpegts_m2ts_mode: 1 } }),
  'an FLV': () => makeVideo({ format: 'flv' }),
};
