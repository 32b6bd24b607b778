import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Labels } from '../../../../layers/evaluate/labels.ts';
import { makeDemonstration } from '../../../../layers/evaluate/synthetic/demonstration.ts';
import { film } from '../../../../layers/evaluate/synthetic/film.ts';
import { writeDataset } from '../../../../layers/evaluate/synthetic/write-dataset.ts';
import { openVideo } from '../../../../layers/vision/video/read-video.ts';

const folder = await mkdtemp(join(tmpdir(), 'showtell-'));
afterAll(() => rm(folder, { recursive: true }));

test('a data set holds its labels and videos that show each moment at its labelled time', async () => {
  const spec = { seed: 2, steps: 1, seconds: 5 };
  const returned = await writeDataset(join(folder, 'set'), [spec], { width: 160, fps: 10 });

  const labels = Labels.parse(JSON.parse(await readFile(join(folder, 'set', 'labels.json'), 'utf8')));
  const video = await openVideo(join(folder, 'set', labels[0].file));
  const frames = await Array.fromAsync(video.frames({ fps: 10, longSide: 160 }));
  const [{ t_pick, t_place }] = labels[0].steps;
  const midCarry = Math.round(5 * (t_pick + t_place));
  const { data } = film(makeDemonstration(spec), 160)(midCarry / 10);
  const errors = frames.map(({ picture }) =>
    picture.data.reduce((sum, level, i) => sum + Math.abs(level - data[i]), 0),
  );

  expect(labels).toEqual(returned);
  expect(frames).toHaveLength(50);
  expect(errors.indexOf(Math.min(...errors))).toBe(midCarry);
});

test('two specs that would share a file are refused', async () => {
  const spec = { seed: 2, steps: 1 };

  await expect(writeDataset(folder, [spec, spec])).rejects.toThrow('seed2_steps1.mp4');
});
