import { join } from 'node:path';
import { SAMPLE } from '../layers/evaluate/synthetic/sample.ts';
import { renderDemonstration } from '../layers/evaluate/synthetic/write-dataset.ts';
import { OutFolder } from '../layers/pipeline/out-folder.ts';
import { newFolder, plan, type PlanFlags } from './plan.ts';

export async function sample(flags: PlanFlags): Promise<void> {
  const out = flags.out ?? (await newFolder('sample'));
  await OutFolder.open(out);
  const video = join(out, 'sample.mp4');
  console.error(`Rendering ${video}`);
  await renderDemonstration(SAMPLE, video);
  await plan(video, { ...flags, out });
}
