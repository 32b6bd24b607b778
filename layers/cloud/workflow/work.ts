import { deserialize, serialize } from 'node:v8';
import type { StageName } from '../../pipeline/stage-names.ts';
import { ifMissing, readBytes, type Blobs } from '../blobs/blobs.ts';
import { eraseResults } from '../deletion.ts';
import { isUnfinished } from '../job-record.ts';
import { Jobs } from '../jobs.ts';
import { workKey } from '../keys.ts';
import type { Services } from '../services.ts';

/** Raise it when a stage's result changes shape. */
const FORMAT = 1;
/** Raise it when a stage's steps change. A stage that was paused by an earlier release then begins again. */
const JOURNAL_FORMAT = 4;

export class WorkFormatError extends Error {
  override readonly name = 'WorkFormatError';
}

export const journalFile = (stage: StageName): string => `${stage}.journal-${JOURNAL_FORMAT}`;
export const resultFile = (stage: StageName): string => `${stage}.result`;

/**
 * What one job's stages leave for each other. It is in V8's own format, which later versions of Node can read, and
 * which unlike JSON keeps typed arrays, infinities and shared references.
 */
export class Work {
  private readonly results: Blobs;
  private readonly jobId: string;

  constructor(results: Blobs, jobId: string) {
    this.results = results;
    this.jobId = jobId;
  }

  async save(file: string, value: unknown): Promise<void> {
    await this.results.put(workKey(this.jobId, file), serialize({ format: FORMAT, value }));
  }

  /** Throws a `BlobMissingError`. */
  async load<Value>(file: string): Promise<Value> {
    const bytes = await readBytes(this.results, workKey(this.jobId, file));
    const { format, value } = deserialize(bytes) as { format: number; value: Value };
    if (format !== FORMAT) throw new WorkFormatError(`${file} has format ${format}, and this version reads ${FORMAT}.`);
    return value;
  }

  find<Value>(file: string): Promise<Value | undefined> {
    return this.load<Value>(file).catch(ifMissing);
  }

  async has(file: string): Promise<boolean> {
    return (await this.results.head(workKey(this.jobId, file))) !== undefined;
  }

  async list(prefix: string): Promise<string[]> {
    const keys = await this.results.list(workKey(this.jobId, prefix));
    return keys.map((key) => key.slice(workKey(this.jobId, '').length));
  }
}

/** Erases a job's scratch data, and with no plan its pictures too. False, and nothing goes, if it is not over. */
export async function cleanUp(services: Services, jobId: string): Promise<boolean> {
  const job = await new Jobs(services).get(jobId);
  if (isUnfinished(job)) return false;
  await (job?.status === 'done' ? services.results.removeAll(workKey(jobId, '')) : eraseResults(services, jobId));
  return true;
}
