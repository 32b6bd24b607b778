import { mkdir, rmdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { writing } from '../layers/pipeline/out-folder.ts';
import { planFromVideo } from '../layers/pipeline/plan-from-video.ts';
import type { Tracking } from '../layers/vision/objects/moves.ts';
import { ModelStore } from '../models/load.ts';
import { ProgressLine } from './progress.ts';
import { reportOf } from './report.ts';

export interface PlanFlags {
  readonly out?: string;
  readonly track: Tracking;
  readonly models?: string;
  readonly json?: boolean;
}

const DEFAULT_ROOT = 'showtell-out';

export async function plan(video: string, flags: PlanFlags): Promise<void> {
  const out = flags.out ?? (await newFolder(parse(video).name));
  const progress = new ProgressLine();
  const models = new ModelStore({ folder: flags.models, onProgress: (download) => progress.download(download) });
  try {
    const result = await planFromVideo(video, {
      out,
      models,
      tracking: flags.track,
      onProgress: (at) => progress.stage(at),
    });
    progress.clear();
    console.log(
      flags.json
        ? JSON.stringify(result)
        : `${reportOf(result)}\n\nThe plan, its storyboard and its keyframes are in ${out}`,
    );
  } catch (error) {
    progress.clear();
    // Only empty folders go, and only those that the user did not ask for.
    if (flags.out === undefined)
      await rmdir(out)
        .then(() => rmdir(DEFAULT_ROOT))
        .catch(() => {});
    throw error;
  }
}

/** A folder that did not exist before, so that no earlier plan, perhaps edited since, is written over. */
export function newFolder(name: string): Promise<string> {
  const stem = name.replace(/^\.+/, '').slice(0, 60) || 'video';
  return writing(DEFAULT_ROOT, async () => {
    for (let copy = 1; ; copy++) {
      const folder = join(DEFAULT_ROOT, copy === 1 ? stem : `${stem}-${copy}`);
      if (await mkdir(folder, { recursive: true })) return folder;
    }
  });
}
