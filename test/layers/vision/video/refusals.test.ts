import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { AV_DISPOSITION_ATTACHED_PIC } from 'node-av/constants';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../../../layers/plan/errors.ts';
import { MAX_VIDEO_BYTES, MAX_VIDEO_SECONDS, MAX_VIDEO_SIDE } from '../../../../layers/vision/video/limits.ts';
import { openVideo } from '../../../../layers/vision/video/read-video.ts';
import {
  drawPicture,
  edited,
  folder,
  LAYOUTS,
  makeBrowserRecording,
  makeVideo,
  newPath,
  readAll,
  saved,
} from './make-video.ts';

const refusedAtOpen = (path, fault) => expect(openVideo(path)).rejects.toMatchObject({ fault });

test('a refusal is an input error that names the file, the cause and the fix', async () => {
  const path = join(folder, 'absent.mp4');
  const error = await openVideo(path).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toBe(`${JSON.stringify(path)} does not exist. Check the path.`);
});

test('a folder is refused', () => refusedAtOpen(folder, 'not_a_file'));
test('an empty file is refused', () => refusedAtOpen(saved(''), 'empty'));
test('text is refused', () => refusedAtOpen(saved('<html>Not found</html>'), 'unsupported'));

test.skipIf(process.platform === 'win32')('a named pipe is refused without waiting for a writer', async () => {
  const path = newPath();
  execFileSync('mkfifo', [path]);
  await refusedAtOpen(path, 'not_a_file');
});

test.skipIf(!process.getuid?.())('a file without read permission is refused', async () => {
  const path = makeVideo();
  chmodSync(path, 0);
  await refusedAtOpen(path, 'unreadable');
});

test('an unknown codec is refused by name', async () => {
  const path = edited(makeVideo(), (bytes) =>
    Buffer.from(bytes.toString('latin1').replace(/avc[1C]/g, 'zzzz'), 'latin1'),
  );
  await expect(openVideo(path)).rejects.toThrow('its codec is zzzz');
});

describe('a still picture is refused', () => {
  test.each(['png', 'jpeg', 'webp', 'avif', 'gif', 'tiff'])('as %s', async (format) => {
    const { data, ...size } = drawPicture(0);
    const picture = sharp(data, { raw: { ...size, channels: 3 } });
    await refusedAtOpen(saved(await picture.toFormat(format).toBuffer()), 'still');
  });
  test('as a video of one frame', () => refusedAtOpen(makeVideo({ ticks: [0] }), 'still'));
});

describe('audio alone is refused', () => {
  test.each(['mp4', 'matroska', 'adts'])('in %s', (format) =>
    refusedAtOpen(makeVideo({ format, tracks: [], audioSeconds: 2 }), 'audio_only'),
  );
  test('with cover art', () => {
    const cover = { codec: 'png', filters: 'null', ticks: [0], disposition: AV_DISPOSITION_ATTACHED_PIC };
    return refusedAtOpen(makeVideo({ tracks: [cover], audioSeconds: 1 }), 'audio_only');
  });
});

describe('a playlist is refused, and what it points at is left alone', () => {
  test.each([
    ['HLS', 'm3u8', (target) => `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${target}\n#EXT-X-ENDLIST\n`],
    ['concat', 'ffconcat', (target) => `ffconcat version 1.0\nfile '${target}'\n`],
    [
      'DASH',
      'mpd',
      (target) =>
        '<?xml version="1.0"?><MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><Period><AdaptationSet>' +
        `<Representation mimeType="video/mp4"><BaseURL>${target}</BaseURL></Representation></AdaptationSet></Period></MPD>`,
    ],
  ])('%s', async (_, extension, listing) => {
    let connections = 0;
    const server = createServer((_, response) => response.end()).on('connection', () => connections++);
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => server.close());
    const url = `http://127.0.0.1:${server.address().port}/part.ts`;

    for (const target of [url, basename(makeVideo({ format: 'mpegts' }))]) {
      for (const ending of [extension, 'mp4']) {
        await refusedAtOpen(saved(listing(target), `${newPath()}.${ending}`), 'playlist');
      }
    }
    await refusedAtOpen(url, 'missing');
    expect(connections).toBe(0);
  });
});

describe('the limits', () => {
  const lasting = (seconds) => ({ fps: 1, ticks: [0, 1, 2, seconds - 2, seconds - 1], options: { bf: 0 } });

  test('let through a video of exactly the longest length', async () => {
    const { video } = await readAll(makeVideo(lasting(MAX_VIDEO_SECONDS)));
    expect(video.seconds).toBe(MAX_VIDEO_SECONDS);
  });

  test.each(['mp4', 'matroska'])('refuse a longer %s by its header', (format) =>
    refusedAtOpen(makeVideo({ format, ...lasting(MAX_VIDEO_SECONDS + 5) }), 'too_long'),
  );

  test('refuse a longer video with no stated length once decoding gets there', async () => {
    const video = await openVideo(makeBrowserRecording(lasting(MAX_VIDEO_SECONDS + 5)));
    await expect(Array.fromAsync(video.frames({ fps: 1, longSide: 64 }))).rejects.toMatchObject({ fault: 'too_long' });
  });

  test('refuse a larger file', async () => {
    const path = makeVideo();
    truncateSync(path, MAX_VIDEO_BYTES + 1);
    await refusedAtOpen(path, 'too_large');
  });

  test('refuse a larger picture, at the start or part of the way through', async () => {
    const wide = { filters: `scale=${MAX_VIDEO_SIDE + 16}:16,setsar=1,format=yuv420p`, ticks: [0, 1] };
    await refusedAtOpen(makeVideo(wide), 'too_many_pixels');
    const parts = [{}, wide].map((track) => readFileSync(makeVideo({ format: 'mpegts', ...track })));
    await expect(readAll(saved(Buffer.concat(parts)))).rejects.toMatchObject({ fault: 'too_many_pixels' });
  });
});

describe.each(Object.entries(LAYOUTS))('%s', (_, make) => {
  test('is refused on opening if its tail is cut off', async () => {
    const bytes = readFileSync(make());
    for (const length of [bytes.length * 0.51, bytes.length * 0.77, bytes.length - 3]) {
      await refusedAtOpen(saved(bytes.subarray(0, length)), 'cut_off');
    }
  });

  test('is refused if a part of its middle is lost', async () => {
    const path = edited(make(), (bytes) =>
      bytes.fill(0, Math.round(bytes.length * 0.55), Math.round(bytes.length * 0.75)),
    );
    await expect(readAll(path)).rejects.toMatchObject({ fault: expect.stringMatching(/damaged|cut_off/) });
  });

  test('is either read or refused as bad input, whatever bytes are changed', async () => {
    const clean = readFileSync(make());
    const changes = fc.array(fc.tuple(fc.nat(clean.length - 1), fc.nat(255)), { minLength: 1, maxLength: 20 });
    const property = fc.asyncProperty(changes, async (changes) => {
      const bytes = Buffer.from(clean);
      for (const [at, value] of changes) bytes[at] = value;
      await readAll(saved(bytes)).catch((error) => expect(error).toBeInstanceOf(InputError));
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

test.each([
  ['before its index', {}, 'moov'],
  ['just after its index', { movflags: 'faststart' }, 'mdat'],
  ["just after a fragment's header", { movflags: 'frag_keyframe+empty_moov' }, 'mdat'],
])('an MP4 that stops %s is refused', (_, muxing, box) =>
  refusedAtOpen(
    edited(makeVideo({ muxing }), (bytes) => bytes.subarray(0, bytes.lastIndexOf(box) - 4)),
    'cut_off',
  ),
);

test('nothing is printed while a damaged file is read', () => {
  const path = edited(makeVideo(), (bytes) => bytes.fill(0x55, 900, 1400));
  const module = new URL('../../../../layers/vision/video/read-video.ts', import.meta.url);
  const script = `import('${module}')
    .then(({ openVideo }) => openVideo(process.argv[1]))
    .then((video) => Array.fromAsync(video.frames({ fps: 10, longSide: 64 })))
    .catch((error) => console.log(error.fault))`;
  const run = spawnSync(process.execPath, ['-e', script, path], { encoding: 'utf8' });
  expect(run).toMatchObject({ stdout: 'damaged\n', stderr: '' });
});
