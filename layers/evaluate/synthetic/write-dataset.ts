import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../plan/errors.ts';
import type { Picture } from '../../vision/picture.ts';
import { writeVideo } from '../../vision/video/write-video.ts';
import type { Labels } from '../labels.ts';
import { makeDemonstration, type Demonstration, type DemonstrationSpec } from './demonstration.ts';
import { film } from './film.ts';

export interface VideoOptions {
  /** 640 unless given. The picture is always 16:9. */
  readonly width?: number;
  /** 15 unless given. */
  readonly fps?: number;
}

/** Writes a demonstration as an MP4, a frame at a time. */
export async function renderDemonstration(
  demo: Demonstration,
  path: string,
  { width, fps = 15 }: VideoOptions = {},
): Promise<void> {
  const pictureAt = film(demo, width);
  function* frames(): Generator<Picture> {
    for (let frame = 0; frame < Math.round(demo.truth.seconds * fps); frame++) yield pictureAt(frame / fps);
  }
  await writeVideo(path, frames(), { fps });
}

/** Renders a video for each spec into a folder, with a labels.json in the same format as that of real clips. */
export async function writeDataset(
  folder: string,
  specs: readonly DemonstrationSpec[],
  options?: VideoOptions,
): Promise<Labels> {
  const demos = specs.map(makeDemonstration);
  const labels = demos.map(({ truth }) => truth);
  const repeated = labels.find(({ id }, index) => labels.findIndex((other) => other.id === id) < index);
  if (repeated) throw new InputError(`Two specs would both be written to ${repeated.file}. Give them different seeds.`);

  await mkdir(folder, { recursive: true });
  for (const demo of demos) await renderDemonstration(demo, join(folder, demo.truth.file), options);
  await writeFile(join(folder, 'labels.json'), `${JSON.stringify(labels, null, 1)}\n`);
  return labels;
}
