import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../../../layers/plan/errors.ts';
import { writeVideo } from '../../../../layers/vision/video/write-video.ts';
import { colourError, drawPicture, folder, newPath, readAll } from './make-video.ts';

test('written pictures are read back in order, on time and in their colours', async () => {
  const path = join(folder, 'démo: 100%.mp4');
  async function* pictures() {
    for (let number = 0; number < 5; number++) yield drawPicture(number);
  }
  await writeVideo(path, pictures(), { fps: 12.5 });

  const read = await readAll(path, { fps: 25 });
  expect(read.numbers).toEqual([0, 1, 2, 3, 4]);
  expect(read.times).toEqual([0, 0.08, 0.16, 0.24, 0.32].map((time) => expect.closeTo(time, 4)));
  expect(read.statedSeconds).toBeCloseTo(0.4, 4);
  expect(Math.max(...read.pictures.map(colourError))).toBeLessThanOrEqual(4);
});

test('an odd size loses its last row and column', async () => {
  const path = newPath();
  await writeVideo(path, Array(2).fill({ width: 33, height: 17, data: new Uint8Array(33 * 17 * 3) }), { fps: 30 });
  expect((await readAll(path)).video).toMatchObject({ width: 32, height: 16 });
});

test.each([
  ['no pictures', []],
  ['pictures of two sizes', [drawPicture(0), { width: 2, height: 2, data: new Uint8Array(12) }]],
])('%s leave no file behind', async (_, pictures) => {
  const path = newPath();
  await expect(writeVideo(path, pictures, { fps: 30 })).rejects.toThrow(RangeError);
  expect(existsSync(path)).toBe(false);
});

test('a folder that does not exist is an input error', async () => {
  await expect(writeVideo(join(newPath(), 'a.mp4'), [drawPicture(0)], { fps: 30 })).rejects.toThrow(InputError);
});
