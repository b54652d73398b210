import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { command } from './command.ts';

// The supervisor and the watchdog are started with `execPath`, so overriding it gives them this preload too.
const preload = (flags) => `
const fs = require('node:fs');
const childProcess = require('node:child_process');
const { existsSync } = fs;
const { spawn } = childProcess.ChildProcess.prototype;
process.execPath = __dirname + '/node';
fs.existsSync = (path) => !String(path).startsWith('/proc') && existsSync(path);
childProcess.ChildProcess.prototype.spawn = function (options) {
  if (options.file === '/bin/ps') options.args = options.args.map((word) => word.replace('axeww', '${flags}'));
  return spawn.call(this, options);
};
require('node:module').syncBuiltinESMExports();`;

/** The seatmux command, as if the system had no /proc. With `isBlind`, `ps` shows no process's environment either. */
export function commandWithPs({ isBlind }): string[] {
  const folder = mkdtempSync(join(tmpdir(), 'with-ps-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [node, ...rest] = command;
  writeFileSync(join(folder, 'preload.cjs'), preload(isBlind ? 'axww' : 'axeww'));
  writeFileSync(join(folder, 'node'), `#!/bin/sh\nexec '${node}' -r '${folder}/preload.cjs' "$@"`, { mode: 0o755 });
  return [join(folder, 'node'), ...rest];
}
