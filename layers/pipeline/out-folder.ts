import { access, constants, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../plan/errors.ts';

const KEYFRAME = /^\d{4,}\.jpg$/;

/** The folder that receives a plan and its pictures. */
export class OutFolder {
  private readonly path: string;
  private readonly saved = new Set<string>();

  private constructor(path: string) {
    this.path = path;
  }

  /** Makes the folder at once, so that a bad one is refused before any work is done. */
  static async open(path: string): Promise<OutFolder> {
    await writing(path, async () => {
      await mkdir(path, { recursive: true });
      await access(path, constants.W_OK);
    });
    return new OutFolder(path);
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
    for (const name of await readdir(join(this.path, 'keyframes'))) {
      if (KEYFRAME.test(name) && !this.saved.has(`keyframes/${name}`)) await rm(join(this.path, 'keyframes', name));
    }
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
