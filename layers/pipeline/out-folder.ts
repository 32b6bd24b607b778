import { access, constants, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../plan/errors.ts';

export const KEYFRAME_INDEX = 'keyframes/index.json';

/** The folder that receives a plan and its pictures. */
export class OutFolder {
  private readonly path: string;
  private readonly earlierKeyframes: readonly string[];
  private readonly saved = new Set<string>();

  private constructor(path: string, earlierKeyframes: readonly string[]) {
    this.earlierKeyframes = earlierKeyframes;
    this.path = path;
  }

  /** Makes the folder at once, so that a bad one is refused before any work is done. */
  static async open(path: string): Promise<OutFolder> {
    await writing(path, async () => {
      await mkdir(path, { recursive: true });
      await access(path, constants.W_OK);
    });
    const index = await readFile(join(path, KEYFRAME_INDEX), 'utf8').catch(() => '');
    return new OutFolder(path, index.match(/keyframes\/\d+\.jpg/g) ?? []);
  }

  /** A reader sees the old file or the new one, never half of one. */
  async save(file: string, bytes: Uint8Array): Promise<void> {
    const target = join(this.path, file);
    const partial = `${target}.${process.pid}.partial`;
    await writing(this.path, async () => {
      await mkdir(dirname(target), { recursive: true });
      await writeFile(partial, bytes);
      await rename(partial, target);
    });
    this.saved.add(file);
  }

  /** An earlier video may have had more keyframes, and they would pass for this one's. */
  async removeStaleKeyframes(): Promise<void> {
    for (const file of this.earlierKeyframes)
      if (!this.saved.has(file)) await rm(join(this.path, file), { force: true });
  }
}

/** Gives a failure to write in a folder a message that says what to do. */
export async function writing<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw new InputError(
      `Cannot write in ${folder} (${code}). Name a folder that you can write in and that has room.`,
      { cause },
    );
  }
}
