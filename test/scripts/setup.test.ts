import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, test } from 'vitest';

const script = fileURLToPath(new URL('../../scripts/setup.js', import.meta.url));
const installed = { 'node_modules/node': { version: '24.0.0' }, 'node_modules/zod': { version: '4.0.0' } };
const locked = { '': {}, ...installed, 'node_modules/for-another-platform': { version: '1.0.0', optional: true } };
let checkout;

function write(path, text) {
  mkdirSync(dirname(join(checkout, path)), { recursive: true });
  writeFileSync(join(checkout, path), text, { mode: 0o755 });
}
const writeLock = (path, packages) => write(path, JSON.stringify({ packages }));
const remove = (path) => rmSync(join(checkout, path), { recursive: true });

/** Runs the script with an npm that only prints how it was called. */
function setUp(npmStatus = 0) {
  write('bin/npm', `#!/bin/sh\necho npm "$@" $ONNXRUNTIME_NODE_INSTALL\nexit ${npmStatus}\n`);
  write('bin/npm.cmd', `@echo npm %* %ONNXRUNTIME_NODE_INSTALL%\r\n@exit /b ${npmStatus}\r\n`);
  const env = { ...process.env, PATH: join(checkout, 'bin') + delimiter + process.env.PATH };
  return spawnSync(process.execPath, [script], { cwd: checkout, env, encoding: 'utf8' });
}

beforeEach(() => {
  checkout = mkdtempSync(join(tmpdir(), 'showtell setup '));
  writeLock('package-lock.json', locked);
  writeLock('node_modules/.package-lock.json', installed);
  write('node_modules/node/bin/node', '');
  write('node_modules/zod/package.json', '{}');
});
afterEach(() => remove('.'));

test('a checkout that has its packages is left alone, in silence', () => {
  expect(setUp()).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test.each([
  ['there are no packages', () => remove('node_modules')],
  ['an install was cut short', () => remove('node_modules/.package-lock.json')],
  ['a package was deleted', () => remove('node_modules/zod')],
  ['install scripts were skipped', () => remove('node_modules/node/bin')],
  [
    'a version has changed',
    () => writeLock('package-lock.json', { ...locked, 'node_modules/zod': { version: '5.0.0' } }),
  ],
  [
    'a dev package is absent',
    () => writeLock('package-lock.json', { ...locked, 'node_modules/vitest': { dev: true } }),
  ],
])('when %s, npm installs without CUDA and stdout stays empty', (_, spoil) => {
  spoil();

  expect(setUp()).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringMatching(/npm ci --include=dev .* skip/),
  });
});

test('a failed install stops the command and says what to do', () => {
  remove('node_modules');

  expect(setUp(1)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('run the command again') });
});
