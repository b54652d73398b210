import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { copyText } from '../../src/tui/terminal/clipboard.ts';

test("text goes to a Mac's pbcopy as UTF-8, unless the room is used over ssh", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'clipboard-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'pbcopy'), '#!/bin/sh\necho "$LC_ALL $(/bin/cat)" >>"$0.log"\n', { mode: 0o755 });
  const log = join(folder, 'pbcopy.log');
  const terminal = new PassThrough({ encoding: 'utf8' });

  copyText('far', terminal, { PATH: folder, SSH_CONNECTION: '::1 1 ::1 22' });
  expect(terminal.read()).toBe(`\x1b]52;c;${btoa('far')}\x07`);
  copyText('近处', terminal, { PATH: folder, LC_ALL: 'C' });
  await expect.poll(() => existsSync(log) && readFileSync(log, 'utf8')).toBe('en_US.UTF-8 近处\n');
});
