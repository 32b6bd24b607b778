import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { ClipLabels, Labels } from '../../../layers/evaluate/labels.ts';
import { SAMPLE } from '../../../layers/evaluate/synthetic/sample.ts';
import { hasSharedData, sharedData } from '../../shared-data.ts';

test.skipIf(!hasSharedData)("the real clips' labels fit the schema and lose no step to it", async () => {
  const raw = JSON.parse(await readFile(sharedData('clips/labels.json'), 'utf8'));

  expect(Labels.parse(raw).map(({ steps }) => steps)).toEqual(raw.map(({ steps }) => steps));
});

test('labels whose step names an object that they do not list are refused', () => {
  const { error } = ClipLabels.safeParse({ ...SAMPLE.truth, objects: SAMPLE.truth.objects.slice(1) });

  expect(error?.issues[0]).toMatchObject({ path: ['steps', 0], message: 'No object has the id red_block.' });
});
