import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create } from 'tar';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { InputError } from '../../layers/plan/errors.ts';
import { sha256Of } from '../../models/download.ts';
import { ModelDownloadError } from '../../models/errors.ts';
import { Weights } from '../../models/weights.ts';

vi.mock('../../models/download.ts', { spy: true });

const content = randomBytes(200_000);
let root, cache, server, url, requests, respond;

const describeFile = (bytes) => ({
  url,
  sha256: createHash('sha256').update(bytes).digest('hex'),
  bytes: bytes.length,
  licence: 'MIT',
});
const open = (options = {}) => new Weights({ 'model.bin': describeFile(content) }, { cache, ...options });

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'weights-'));
  cache = join(root, 'cache');
  requests = 0;
  respond = (response) => response.end(content);
  server = createServer((_, response) => {
    requests += 1;
    respond(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}/model`;
});

afterEach(async () => {
  server.close();
  await rm(root, { recursive: true });
});

describe('the cache', () => {
  test('a file is downloaded once, with progress up to its size', async () => {
    const onProgress = vi.fn();

    const path = await open({ onProgress }).path('model.bin');
    await open().path('model.bin');

    expect(content.equals(await readFile(path))).toBe(true);
    expect(requests).toBe(1);
    expect(onProgress).toHaveBeenLastCalledWith({ file: 'model.bin', receivedBytes: 200_000, totalBytes: 200_000 });
  });

  test('a file that was checked is not hashed again', async () => {
    await open().path('model.bin');
    await open().path('model.bin');
    vi.mocked(sha256Of).mockClear();

    await open().path('model.bin');

    expect(sha256Of).not.toHaveBeenCalled();
  });

  test('a checked file that is later overwritten at the same size is downloaded again', async () => {
    const path = await open().path('model.bin');
    expect(await open().state('model.bin')).toBe('sound');
    await writeFile(path, Buffer.alloc(content.length));
    await utimes(path, 1, 1);

    expect(await open().state('model.bin')).toBe('different');
    expect(content.equals(await readFile(await open().path('model.bin')))).toBe(true);
  });

  test('two stores that download at once both get the whole file and leave nothing else', async () => {
    const waiting = [];
    respond = (response) => {
      response.write(content.subarray(0, 1000));
      if (waiting.push(response) === 2) for (const each of waiting) each.end(content.subarray(1000));
    };

    const [path] = await Promise.all([open().path('model.bin'), open().path('model.bin')]);

    expect(content.equals(await readFile(path))).toBe(true);
    expect(await readdir(cache)).toEqual(['model.bin']);
  });

  test('the members of one tarball cost one download', async () => {
    await mkdir(join(root, 'package'));
    await writeFile(join(root, 'package/a'), 'first');
    await writeFile(join(root, 'package/b'), 'second');
    await create({ gzip: true, cwd: root, file: join(root, 'package.tgz') }, ['package']);
    const tarball = await readFile(join(root, 'package.tgz'));
    respond = (response) => response.end(tarball);
    const files = {
      'a.bin': { ...describeFile('first'), member: 'package/a' },
      'b.bin': { ...describeFile('second'), member: 'package/b' },
    };
    const weights = new Weights(files, { cache });

    const paths = await Promise.all([weights.path('a.bin'), weights.path('b.bin')]);

    expect(await Promise.all(paths.map((path) => readFile(path, 'utf8')))).toEqual(['first', 'second']);
    expect(requests).toBe(1);
  });

  test.each([
    ['other bytes', (response) => response.end('<html>Sign in</html>'), /wrong checksum/],
    ['a refusal', (response) => response.writeHead(403).end(), /answered 403/],
    [
      'half a file',
      (response) => response.write(content.subarray(0, 9), () => response.destroy()),
      /Check the network/,
    ],
    ['no answer', (response) => response.destroy(), /Check the network.*SHOWTELL_MODELS/],
  ])('a download that gives %s is explained, leaves nothing, and can be tried again', async (_, fault, message) => {
    const weights = open();
    const sound = respond;
    respond = fault;

    const error = await weights.path('model.bin').catch((error) => error);

    expect(error).toBeInstanceOf(ModelDownloadError);
    expect(error.message).toMatch(message);
    expect(await readdir(cache)).toEqual([]);
    respond = sound;
    await expect(weights.path('model.bin')).resolves.toBe(join(cache, 'model.bin'));
  });

  test('a disk that fills up during a download is named as the cause', async () => {
    const onProgress = () => {
      throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    };

    await expect(open({ onProgress }).path('model.bin')).rejects.toThrow(/disk filled up/);
  });

  test('a cache folder that cannot be made is named as the cause', async () => {
    await writeFile(cache, '');

    await expect(open().path('model.bin')).rejects.toThrow(`cannot be saved in ${cache}`);
  });

  test('an old unfinished download is cleared away, and a fresh one is left alone', async () => {
    await mkdir(join(cache, '.partial-old'), { recursive: true });
    await mkdir(join(cache, '.partial-fresh'));
    await utimes(join(cache, '.partial-old'), 1, 1);

    await open().path('model.bin');

    expect((await readdir(cache)).sort()).toEqual(['.partial-fresh', 'model.bin']);
  });
});

describe("the user's folder", () => {
  let folder;
  beforeEach(async () => {
    folder = join(root, 'own');
    await mkdir(folder);
  });

  test('it is used as it is, even where nothing can be written to the cache', async () => {
    await writeFile(join(folder, 'model.bin'), content);
    await writeFile(cache, '');

    expect(await open({ folder }).path('model.bin')).toBe(join(folder, 'model.bin'));
    expect(await readdir(folder)).toEqual(['model.bin']);
  });

  test.each([
    ['is missing', undefined],
    ['is damaged', Buffer.alloc(content.length)],
  ])('a file that %s is named with its URL, and nothing is downloaded', async (fault, bytes) => {
    if (bytes) await writeFile(join(folder, 'model.bin'), bytes);

    const error = await open({ folder })
      .path('model.bin')
      .catch((error) => error);

    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(`${join(folder, 'model.bin')} ${fault}`);
    expect(error.message).toContain(url);
    expect(requests).toBe(0);
  });
});
