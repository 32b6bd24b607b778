import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ModelDownloadError } from './errors.ts';
import type { WeightFile } from './manifest.ts';

export interface DownloadProgress {
  readonly file: string;
  readonly receivedBytes: number;
  readonly totalBytes: number;
}

export type ProgressListener = (progress: DownloadProgress) => void;

const SCRATCH_PREFIX = '.partial-';
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const OFFLINE_ADVICE = 'set SHOWTELL_MODELS to a folder that holds the models';

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash);
  return hash.digest('hex');
}

/**
 * Puts `files`, which share one URL, into `folder`. Each is checked in a scratch folder and then renamed into place,
 * so another process sees a whole file or none, and two that download at once do each other no harm.
 */
export async function download(
  files: readonly (readonly [name: string, file: WeightFile])[],
  folder: string,
  onProgress?: ProgressListener,
): Promise<void> {
  const [firstName, { url, bytes }] = files[0];
  const members = files.flatMap(([, file]) => file.member ?? []);
  let scratch: string | undefined;
  try {
    await mkdir(folder, { recursive: true });
    await removeAbandoned(folder);
    scratch = await mkdtemp(join(folder, SCRATCH_PREFIX));
    const body = join(scratch, 'body');
    await save(url, body, (receivedBytes, declaredBytes) =>
      onProgress?.({ file: firstName, receivedBytes, totalBytes: Math.max(declaredBytes || bytes, receivedBytes) }),
    );
    if (members.length > 0) {
      const { extract } = await import('tar');
      await extract({ file: body, cwd: scratch, strict: true, preserveOwner: false }, members);
    }
    for (const [name, file] of files) {
      const path = file.member ? join(scratch, file.member) : body;
      if ((await sha256Of(path)) !== file.sha256) {
        throw new ModelDownloadError(
          `The download of ${name} from ${url} has the wrong checksum, so it was discarded. ` +
            `A proxy may have altered it: try again, or ${OFFLINE_ADVICE}.`,
        );
      }
      await rename(path, join(folder, name));
    }
  } catch (error) {
    throw error instanceof ModelDownloadError ? error : explain(error as Error, firstName, url, folder);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

async function save(url: string, path: string, onBytes: (received: number, declared: number) => void): Promise<void> {
  const response = await fetch(url);
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    throw new Error(`the server answered ${response.status}`);
  }
  const declared = Number(response.headers.get('content-length'));
  let received = 0;
  async function* count(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      received += chunk.length;
      onBytes(received, declared);
      yield chunk;
    }
  }
  await pipeline(count(response.body), createWriteStream(path));
}

/** A process that is killed while it downloads leaves its scratch folder behind. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (!name.startsWith(SCRATCH_PREFIX)) continue;
    const path = join(folder, name);
    const status = await stat(path).catch(() => undefined);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
}

function explain(error: NodeJS.ErrnoException, name: string, url: string, folder: string): ModelDownloadError {
  const fail = (message: string): ModelDownloadError =>
    new ModelDownloadError(`${message}, or ${OFFLINE_ADVICE}.`, { cause: error });
  switch (error.code) {
    case 'ENOSPC':
    case 'EDQUOT':
      return fail(`The disk filled up while ${name} was being saved in ${folder}. Free some space and try again`);
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
    case 'ENOTDIR':
    case 'EEXIST':
      return fail(`The model file ${name} cannot be saved in ${folder} (${error.code}). Make that a writable folder`);
    default: {
      // fetch says only "fetch failed", and keeps the reason in its cause.
      const reason = (error.cause instanceof Error && error.cause.message) || error.message;
      return fail(`Could not download ${name} from ${url} (${reason}). Check the network and try again`);
    }
  }
}
