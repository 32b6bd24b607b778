import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planJsonSchema } from '../../../layers/plan/json-schema.ts';
import { Plan } from '../../../layers/plan/plan.ts';

const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));
const stored = read('format-1.json');

test('the published JSON Schema is the one that the code holds plans to', () => {
  expect(read('../../../docs/plan.schema.json')).toEqual(planJsonSchema());
});

test('a plan stored in format 1 opens whole', () => {
  expect(Plan.parse(stored)).toEqual(stored);
});

test('a step that names no object of the plan is refused', () => {
  const { error } = Plan.safeParse({ ...stored, steps: [{ ...stored.steps[0], reference: 'o99' }] });
  expect(error.issues).toMatchObject([{ path: ['steps', 0], message: 'No object has the id o99.' }]);
});

test('two objects with one id are refused', () => {
  const { error } = Plan.safeParse({ ...stored, objects: [...stored.objects, stored.objects[0]] });
  expect(error.issues[0].message).toBe('Two objects have the id o1.');
});
