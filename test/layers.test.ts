import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const script = fileURLToPath(new URL('../bin/layers.js', import.meta.url));

test('two folders may not depend on each other, even by types alone', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'seatmux-layers-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const plant = (name, target?) => {
    const path = join(cwd, 'src/tui', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, target ? `import type { T } from '${target}';\nexport type U = T;` : 'export type T = 1;');
  };
  const check = () => spawnSync(process.execPath, [script], { cwd, encoding: 'utf8' });

  // Files that lie directly in the parent belong to no folder, so they close no cycle.
  plant('shared.ts');
  plant('main.ts', './left/type.ts');
  plant('left/type.ts');
  plant('left/user.ts', '../right/type.ts');
  plant('right/type.ts');
  plant('right/user.ts', '../shared.ts');
  expect(check().status).toBe(0);

  plant('right/deep/user.ts', '../../left/type.ts');
  const { status, stdout } = check();
  expect(status).toBe(1);
  expect(stdout).toContain('no dependency violations found');
  expect(stdout).toContain('src/tui/right/deep/user.ts → src/tui/left/type.ts');
});
