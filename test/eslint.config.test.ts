import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';

// The files are made up, so the compiler knows no types for them.
const eslint = new ESLint({ overrideConfig: typescript.configs.disableTypeChecked });

async function importFaults(filePath, code) {
  const [{ messages, fatalErrorCount }] = await eslint.lintText(code, { filePath });
  expect(fatalErrorCount).toBe(0);
  return messages.filter(({ ruleId }) => ruleId === 'no-restricted-syntax').map(({ message }) => message);
}

test.each([
  ['layers/vision/a.ts', `import '../robot/arm.ts';`, 'layers/robot/'],
  ['layers/vision/hands/a.ts', `import type { Arm } from '../../robot/arm.ts';`, 'layers/robot/'],
  ['layers/robot/a.ts', `await import('../sim/cell.ts');`, 'layers/sim/'],
  ['layers/robot/a.ts', `type Cell = import('../sim/cell.ts').Cell;`, 'layers/sim/'],
  ['models/a.ts', `export * from '../layers/vision/picture.ts';`, 'layers/vision/'],
  ['functions/a.ts', `export { planFromVideo } from '../index.ts';`, 'index.ts'],
  ['console/a.ts', `import '../layers/cloud/store.ts';`, 'layers/cloud/'],
  ['console/a.ts', `import '../cli/main.ts';`, 'cli/'],
  ['layers/plan/a.ts', `import 'node:fs';`, "Node's modules"],
  ['layers/plan/a.ts', `import 'fs/promises';`, "Node's modules"],
  ['cli/a.ts', `import '../test/shared-data.ts';`, 'test/'],
  ['index.ts', `import './bench/main.ts';`, 'bench/'],
])('%s may not say %s', async (file, code, named) => {
  expect(await importFaults(file, code)).toEqual([expect.stringContaining(`may not import ${named}`)]);
});

test.each([
  ['layers/robot/a.ts', `import '../vision/picture.ts';`],
  ['layers/vision/a.ts', `import '../vlm/client.ts';`],
  ['layers/vision/a.ts', `import '../../models/load.ts';`],
  ['cli/a.ts', `import '../infra/stack.ts';`],
  ['console/a.ts', `import '../layers/plan/plan.ts';`],
  ['layers/plan/a.ts', `import 'zod';`],
  ['bench/a.ts', `import '../cli/main.ts';`],
])('%s may say %s', async (file, code) => {
  expect(await importFaults(file, code)).toEqual([]);
});
