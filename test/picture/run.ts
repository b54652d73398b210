// `npm run picture` runs the demo on a real terminal, and saves the pictures for the README and the manual.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { spawn } from 'node-pty';
import { command } from '../support/command.ts';
import { emulator } from '../support/terminal.ts';
import { svgOf } from './svg.ts';

const [cols, rows] = [130, 32];
const home = mkdtempSync('/tmp/seatmux-');
// The picture has a dark background.
mkdirSync(`${home}/.seatmux`);
writeFileSync(`${home}/.seatmux/config.json`, '{ "theme": "dark" }');
const screen = emulator(cols, rows);
const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' };
const demo = spawn(command[0], [...command.slice(1), 'demo'], { name: 'xterm-256color', cols, rows, env });
demo.onData(screen.write);
try {
  const save = (name) => writeFileSync(new URL(`../../docs/${name}.svg`, import.meta.url), svgOf(screen.terminal));
  await screen.shows(/Add coupons +landed[^]*1 more waiting[^]*y allow/);
  save('control-room');
  demo.write(':');
  await screen.shows('Actions and seats');
  demo.write('Plan the orders');
  await screen.shows(/Actions and seats[^]*▸.*Plan the orders table/);
  demo.write('\r');
  await screen.shows(/╭ Map the token[^]*▸ Plan the orders[^]*Write the schema/);
  save('tiles');
} finally {
  demo.kill('SIGTERM');
  await new Promise((resolve) => demo.onExit(resolve));
  rmSync(home, { recursive: true });
}
