import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { download, sha256Of, type ProgressListener } from './download.ts';
import { ModelFolderError } from './errors.ts';
import type { WeightFile } from './manifest.ts';

export interface WeightsOptions {
  /** Holds downloads, and the record of which files were checked. */
  readonly cache: string;
  /** The user's own folder. It is only read, and nothing is downloaded. */
  readonly folder?: string;
  readonly onProgress?: ProgressListener;
}

export type FileState = 'sound' | 'missing' | 'different';

/** Finds weight files on disk, and hands out only those that have the right checksum. */
export class Weights<Name extends string> {
  readonly folder: string;
  readonly #files: Readonly<Record<Name, WeightFile>>;
  readonly #options: WeightsOptions;
  readonly #downloads = new Map<string, Promise<void>>();

  constructor(files: Readonly<Record<Name, WeightFile>>, options: WeightsOptions) {
    this.#files = files;
    this.#options = options;
    this.folder = resolve(options.folder ?? options.cache);
  }

  async path(name: Name): Promise<string> {
    const path = join(this.folder, name);
    const state = await this.state(name);
    if (state === 'sound') return path;
    if (this.#options.folder !== undefined) throw new ModelFolderError(path, this.#files[name], state);
    await this.#download(this.#files[name].url);
    return path;
  }

  /** Hashes a file once, and again only after something has written to it or replaced it. */
  async state(name: Name): Promise<FileState> {
    const { sha256, bytes } = this.#files[name];
    const path = join(this.folder, name);
    const status = await stat(path).catch(() => undefined);
    if (!status?.isFile()) return 'missing';
    if (status.size !== bytes) return 'different';

    const identity = JSON.stringify([path, sha256, status.ino, status.mtimeMs, status.ctimeMs]);
    const record = join(this.#options.cache, '.checked', createHash('sha256').update(identity).digest('hex'));
    if (existsSync(record)) return 'sound';
    if ((await sha256Of(path)) !== sha256) return 'different';
    // The record only saves time, so a read-only machine does without it.
    await mkdir(dirname(record), { recursive: true })
      .then(() => writeFile(record, ''))
      .catch(() => undefined);
    return 'sound';
  }

  #download(url: string): Promise<void> {
    let running = this.#downloads.get(url);
    if (!running) {
      const files = Object.entries<WeightFile>(this.#files).filter(([, file]) => file.url === url);
      running = download(files, this.folder, this.#options.onProgress).finally(() => this.#downloads.delete(url));
      this.#downloads.set(url, running);
    }
    return running;
  }
}
