// `npm run picture`: the README's picture, from the demo on a real terminal.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { spawn } from 'node-pty';
import { command } from '../support/command.ts';
import { emulator } from '../support/terminal.ts';
import { svgOf } from './svg.ts';

const [cols, rows] = [120, 36];
const home = mkdtempSync('/tmp/seatmux-');
const screen = emulator(cols, rows);
const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
const demo = spawn(command[0], [...command.slice(1), 'demo'], { name: 'xterm-256color', cols, rows, env });
demo.onData(screen.write);
try {
  await screen.shows(/Landed on main[^]*✓ passed[^]*2 waiting[^]*y allow/);
  writeFileSync(new URL('../../docs/control-room.svg', import.meta.url), svgOf(screen.terminal));
} finally {
  demo.write('q');
  await new Promise((resolve) => demo.onExit(resolve));
  rmSync(home, { recursive: true });
}
