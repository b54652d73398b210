import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openInFolder } from '../../src/tui/terminal/open-in-folder.ts';

/** A folder with an awkward name, and a program that notes where and how it was run. */
function desk(status = 0) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'seatmux-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [cwd, program, notes] = [`it's a "shop" $(touch run); *`, 'program', 'notes'].map((name) => join(root, name));
  mkdirSync(cwd);
  writeFileSync(program, `#!/bin/sh\nprintf '%s\\n' "$(pwd -P)" "$@" > '${notes}'\nexit ${status}\n`, { mode: 0o755 });
  const open = (env, what, place = { cwd }) => {
    const room = { env: { PATH: '/usr/bin:/bin', ...env }, lend: vi.fn((use) => use()), warn: vi.fn() };
    openInFolder(room, place, what);
    return { lent: room.lend.mock.calls.length, warnings: room.warn.mock.calls.flat() };
  };
  return { cwd, program, open, noted: () => readFileSync(notes, 'utf8').trimEnd().split('\n') };
}

test("the shell runs in the seat's folder, and the status of its last command is no failure", () => {
  const { cwd, program, open, noted } = desk(1);
  expect(open({ SHELL: program }, 'shell')).toEqual({ lent: 1, warnings: [] });
  expect(noted()).toEqual([cwd]);
});

test("the editor gets its own arguments and the folder, and the folder's name stays text", () => {
  const { cwd, program, open, noted } = desk();
  expect(open({ VISUAL: `${program} --wait`, EDITOR: 'false' }, 'editor')).toEqual({ lent: 1, warnings: [] });
  expect(noted()).toEqual([cwd, '--wait', '.']);
  expect(existsSync(join(cwd, 'run'))).toBe(false);
});

test('a program that fails is named', () => {
  const { program, open } = desk(3);
  expect(open({ EDITOR: program }, 'editor').warnings).toEqual([`${program} failed. Check VISUAL and EDITOR.`]);
  expect(open({ SHELL: `${program}-2` }, 'shell').warnings).toEqual([`${program}-2 did not start. Check SHELL.`]);
});

test('nothing runs for a folder that is gone or on another machine', () => {
  const { cwd, program, open } = desk();
  for (const gone of [`${cwd}-2`, program])
    expect(open({ SHELL: program }, 'shell', { cwd: gone })).toEqual({
      lent: 0,
      warnings: [`Its folder is gone: ${gone}`],
    });
  expect(open({ SHELL: program }, 'shell', { cwd, machine: 'big' })).toEqual({
    lent: 0,
    warnings: [`Its folder is on the machine big: ${cwd}`],
  });
});
