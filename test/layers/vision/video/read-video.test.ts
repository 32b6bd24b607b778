import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AV_DISPOSITION_DEFAULT } from 'node-av/constants';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openVideo } from '../../../../layers/vision/video/read-video.ts';
import { hasSharedData, sharedData } from '../../../shared-data.ts';
import {
  colourError,
  edited,
  folder,
  LAYOUTS,
  makeBrowserRecording,
  makeVideo,
  pixelAt,
  readAll,
  saved,
} from './make-video.ts';

const EVERY_THIRD_AND_LAST = [0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 29];
const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);
const near = (times) => times.map((time) => expect.closeTo(time, 2));

async function expectCleanSecond(path, tolerance = 5) {
  const { video, pictures, times, numbers } = await readAll(path);
  expect(numbers).toEqual(EVERY_THIRD_AND_LAST);
  expect(times).toEqual(near(EVERY_THIRD_AND_LAST.map((number) => number / 30)));
  expect(video.width / video.height).toBeCloseTo(4 / 3, 1);
  expect(video.seconds).toBeCloseTo(1, 1);
  expect(Math.max(...pictures.map(colourError))).toBeLessThanOrEqual(tolerance);
}

const turned = (filter, matrix, format = 'mp4') => makeVideo({ format, filters: `${filter},format=yuv420p`, matrix });
const hdr = (transfer) =>
  makeVideo({
    codec: 'libx265',
    filters: `format=gbrp,zscale=pin=bt709:tin=bt709:p=bt2020:t=${transfer}:m=2020_ncl:r=tv:npl=203,format=yuv420p10`,
  });

describe('the same pictures at the same times come from', () => {
  test.each(
    Object.entries({
      ...LAYOUTS,
      'H.264 in an AVI': () => makeVideo({ format: 'avi' }),
      'HEVC with temporal layers': () =>
        makeVideo({ codec: 'libx265', options: { 'x265-params': 'log-level=none:temporal-layers=3' } }),
      'a phone held upright': () => turned('transpose=cclock', [0, 1, -1, 0]),
      'a phone held upright the other way': () => turned('transpose=clock', [0, -1, 1, 0]),
      'a phone held upside down': () => turned('hflip,vflip', [-1, 0, 0, -1]),
      'a mirrored camera': () => turned('hflip', [-1, 0, 0, 1]),
      'a mirrored camera held upright': () => turned('transpose=cclock_flip', [0, 1, 1, 0]),
      'an MKV with a rotation tag': () => turned('transpose=cclock', [0, 1, -1, 0], 'matroska'),
      'pixels that are not square': () => makeVideo({ filters: 'scale=96:96,setsar=4/3,format=yuv420p' }),
      'an odd width and height': () => makeVideo({ filters: 'scale=131:99,setsar=1,format=yuv444p' }),
      'a border that the container trims': () =>
        makeVideo({ format: 'mov', filters: 'pad=192:128:64:0,format=yuv420p', trim: [0, 32, 64, 0] }),
      'BT.709 colour': () => makeVideo({ filters: 'scale=out_color_matrix=bt709,format=yuv420p' }),
      'full-range colour': () => makeVideo({ filters: 'scale=out_color_matrix=bt709:out_range=pc,format=yuv420p' }),
      'colour tags that mean nothing': () =>
        makeVideo({ options: { 'x264-params': 'colormatrix=smpte2085:transfer=log100:colorprim=smpte428' } }),
      '10-bit colour': () => makeVideo({ codec: 'libx265', filters: 'format=yuv420p10' }),
      'an alpha channel': () => makeVideo({ format: 'mov', codec: 'qtrle', filters: 'format=argb' }),
      'an MP4 whose audio comes first and lasts longer': () => makeVideo({ audioSeconds: 4 }),
      'an MKV whose audio comes first and lasts longer': () => makeVideo({ format: 'matroska', audioSeconds: 4 }),
      'an MKV that starts an hour in': () => makeVideo({ format: 'matroska', ticks: range(30, 108_000) }),
      'an MP4 that starts an hour in': () => makeVideo({ ticks: range(30, 108_000) }),
      'an MP4 with bytes after its end': () =>
        edited(makeVideo(), (bytes) => Buffer.concat([bytes, Buffer.from("a phone maker's own trailer")])),
      'the default one of two video tracks': () =>
        makeVideo({
          format: 'matroska',
          tracks: [{ filters: 'negate,scale=256:192,format=yuv420p' }, { disposition: AV_DISPOSITION_DEFAULT }],
        }),
      'the track beside a large thumbnail': () =>
        makeVideo({ tracks: [{ filters: 'scale=256:192,format=yuv420p', ticks: [0] }, {}] }),
    }),
  )('%s', (_, make) => expectCleanSecond(make()));

  test.each(['arib-std-b67', 'smpte2084'])('HDR with the transfer %s', (transfer) =>
    expectCleanSecond(hdr(transfer), 8),
  );

  test.each(['démo de tâche 視頻.mp4', 'concat:a.mp4', '%03d.png', '-i.mp4', 'wrong.m3u8', 'dummy'])(
    'a file named %s',
    async (name) => {
      const before = process.cwd();
      onTestFinished(() => process.chdir(before));
      process.chdir(folder);
      saved(readFileSync(makeVideo()), join(folder, name));
      await expectCleanSecond(name);
    },
  );
});

test.each(['libx264', 'libx265'])('240 frames a second from %s give the frame at each tenth', async (codec) => {
  const { numbers } = await readAll(makeVideo({ codec, fps: 240 }));
  expect(numbers).toEqual([...range(10).map((tenth) => tenth * 24), 239]);
});

test('a slow video gives each frame once', async () => {
  const { numbers, times } = await readAll(makeVideo({ fps: 4 }));
  expect(numbers).toEqual([0, 1, 2, 3]);
  expect(times).toEqual([0, 0.25, 0.5, 0.75]);
});

test('a screen recording that rests shows the frame that it rests on', async () => {
  const { numbers, times, video } = await readAll(makeVideo({ ticks: [...range(6), ...range(4, 600)] }));
  expect(numbers).toEqual([0, 3, 5, 6, 9]);
  expect(times).toEqual(near([0, 0.1, 0.2, 20, 20.1]));
  expect(video.seconds).toBeCloseTo(20.13, 1);
});

test('a clip trimmed by an edit list starts at the trim', async () => {
  const { numbers, times, statedSeconds } = await readAll(makeVideo({ ticks: range(17, -7) }));
  expect(numbers).toEqual([7, 10, 13, 16]);
  expect(times).toEqual(near([0, 0.1, 0.2, 0.3]));
  expect(statedSeconds).toBeCloseTo(10 / 30);
});

test('a length that the header lacks is known once the frames are read', async () => {
  const { statedSeconds, video } = await readAll(makeBrowserRecording());
  expect(statedSeconds).toBeUndefined();
  expect(video.seconds).toBeCloseTo(1, 2);
});

test('a recording that changes size, shape and clock gives pictures of one size at rising times', async () => {
  const parts = ['128:96', '64:48', '48:96'].map((size) =>
    readFileSync(makeVideo({ format: 'mpegts', ticks: range(60), filters: `scale=${size},setsar=1,format=yuv420p` })),
  );
  const { pictures, times } = await readAll(saved(Buffer.concat(parts)), { fps: 0.5 });
  expect(times).toEqual(near([0, 2, 4, 179 / 30]));
  expect(pictures).toMatchObject(Array(4).fill({ width: 128, height: 96 }));
  expect(colourError(pictures[1])).toBeLessThan(8);
  expect(pixelAt(pictures[2], 0.1, 0.2)).toEqual([0, 0, 0]);
  expect(pixelAt(pictures[2], 0.4, 0.2)[0]).toBeGreaterThan(190);
});

test('interlaced video shows one moment, not two combed together', async () => {
  const combed = "format=gbrp,geq=r='if(mod(Y,2),0,r(X,Y))':g='if(mod(Y,2),0,g(X,Y))':b='if(mod(Y,2),0,b(X,Y))'";
  const filters = `${combed},setfield=tff,format=yuv444p`;
  await expectCleanSecond(makeVideo({ filters, options: { flags: '+ildct+ilme' } }));
});

test('a portrait 4K video is scaled down to the long side, tightly packed', async () => {
  const filters = 'transpose=cclock,scale=3840:2160:flags=neighbor,setsar=1,format=yuv420p';
  const path = makeVideo({ filters, ticks: [0, 1], matrix: [0, 1, -1, 0], options: { preset: 'ultrafast' } });
  const { video, pictures, numbers } = await readAll(path, { longSide: 250 });
  expect(video).toMatchObject({ width: 2160, height: 3840 });
  expect(pictures[0]).toMatchObject({ width: 141, height: 250, data: { length: 141 * 250 * 3 } });
  expect(numbers).toEqual([0, 1]);
});

test('a small video is not scaled up', async () => {
  const { pictures } = await readAll(makeVideo(), { longSide: 960 });
  expect(pictures[0]).toMatchObject({ width: 128, height: 96 });
});

test('fine stripes average out when scaled down', async () => {
  const filters = "format=gray,geq='255*mod(X,2)',format=yuv420p";
  const { pictures } = await readAll(makeVideo({ filters, ticks: [0, 1] }), { longSide: 32 });
  expect(pictures[0].data.every((value) => Math.abs(value - 128) < 8)).toBe(true);
});

test.skipIf(!existsSync('/proc/self/fd'))('stopping early or failing leaves no file open', async () => {
  const path = makeVideo();
  const video = await openVideo(path);
  const before = readdirSync('/proc/self/fd').length;
  for await (const { time } of video.frames({ fps: 10, longSide: 64 })) if (time > 0.2) break;
  await expect(readAll(edited(path, (bytes) => bytes.fill(0, 900, 1400)))).rejects.toThrow('damaged');
  await expect(readAll(makeVideo({ tracks: [], audioSeconds: 1 }))).rejects.toThrow('audio');
  expect(readdirSync('/proc/self/fd')).toHaveLength(before);
});

test.skipIf(!hasSharedData)('every real clip is read to the length in its header', async () => {
  const names = readdirSync(sharedData('clips')).filter((name) => !name.endsWith('.json'));
  expect(names.length).toBeGreaterThan(0);
  for (const name of names) {
    const { statedSeconds, video } = await readAll(sharedData(`clips/${name}`), { fps: 1, longSide: 64 });
    expect(video.seconds, name).toBeCloseTo(statedSeconds, 1);
  }
});
