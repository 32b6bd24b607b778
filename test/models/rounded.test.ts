import { mkdir, mkdtemp, readdir, rm, stat, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { Engine } from '../../models/engine.ts';
import { ModelStore } from '../../models/load.ts';
import { graphs } from '../../models/manifest.ts';
import { floatTensor, pictureTensor, wholeTensor } from '../../models/tensors.ts';
import { paint } from '../layers/vision/paint.ts';

const scratch = await mkdtemp(join(tmpdir(), 'rounded-'));
afterAll(() => rm(scratch, { recursive: true }));

const models = new ModelStore();
const isBlock = (x, y) => x > 30 && x < 80 && y > 40 && y < 100;
const picture = pictureTensor(
  [
    {
      width: 128,
      height: 128,
      data: paint((x, y) => (isBlock(x, y) ? [200, 40, 40] : [170, 160, 140 + (x % 7)]), 128, 128).data,
    },
  ],
  32,
);
const prompt = { points: floatTensor([0.4, 0.5, 0, 0], [2, 2]), labels: wholeTensor([1, 4]) };

async function logitsBy(store, options) {
  const encoded = await (await store.session('sam2-encoder', options)).run({ picture });
  return (await (await store.session('sam2-decoder', options)).run(prompt, encoded)).logits.data;
}

const encoded = await (await models.session('sam2-encoder')).run({ picture });

async function logitsKeptIn(roundedFolder) {
  const engine = new Engine();
  const name = graphs['sam2-decoder'];
  const graphPath = fileURLToPath(new URL('../../models/graphs/sam2-decoder.int8.onnx', import.meta.url));
  const weights = { name, path: await models.file(name) };
  const session = await engine.load({ graphPath, weights, roundedFolder, provider: 'cpu', threads: 1 });
  return (await engine.run(session, { ...encoded, ...prompt })).logits.data;
}

test('8 bits give nearly the masks that floats do', async () => {
  const [rounded, exact] = [await logitsBy(models), await logitsBy(new ModelStore({ int8: false }))];

  const differing = rounded.filter((logit, at) => logit > 0 !== exact[at] > 0).length;

  expect(rounded).not.toEqual(exact);
  // Which way the pixels on an edge fall depends on the processor.
  expect(differing / exact.filter((logit) => logit > 0).length).toBeLessThan(0.1);
});

test('the number of threads changes nothing', async () => {
  expect(await logitsBy(models, { threads: 5 })).toEqual(await logitsBy(models, { threads: 1 }));
});

test("rounded weights take an older version's place, and are made anew if they are cut short", async () => {
  const folder = join(scratch, 'kept');
  await mkdir(folder);
  await writeFile(join(folder, 'sam2-decoder.int8-0123.onnx'), 'older');

  const first = await logitsKeptIn(folder);
  const [kept, ...others] = await readdir(folder);
  await truncate(join(folder, kept), 100_000);

  expect(others).toEqual([]);
  expect(kept).not.toContain('-0123.');
  expect(await logitsKeptIn(folder)).toEqual(first);
  expect((await stat(join(folder, kept))).size).toBeGreaterThan(100_000);
});

test('the answer is the same where nothing can be kept, and where several keep it at once', async () => {
  await writeFile(join(scratch, 'file'), '');
  const unkept = await logitsKeptIn(join(scratch, 'file', 'folder'));

  const together = await Promise.all([1, 2, 3].map(() => logitsKeptIn(join(scratch, 'shared'))));

  expect(together).toEqual([unkept, unkept, unkept]);
});
