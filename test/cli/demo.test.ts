import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand } from '../support/command.ts';
import { office } from '../support/office.ts';

test('the demo has work, a prompt, a worktree, a feature that lands and a meeting, reaches no real CLI, and leaves nothing behind', async () => {
  const { person, env, home, seatmuxHome } = await office();
  const bin = join(home, 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'codex'), `#!/bin/sh\ntouch '${home}/reached'\n`);
  chmodSync(join(bin, 'codex'), 0o755);
  const bare = { HOME: env.HOME, TMPDIR: env.TMPDIR, PATH: `${bin}:/usr/bin:/bin` };
  const demo = person(['demo'], { env: bare, columns: 120, rows: 36 });
  await demo.shows(/demo[^]*Add sales tax +check failed[^]*Start here[^]*\$ node test\/login\.mjs/);
  await demo.shows(/\+ {2}pending \?\?=[^]*1 more waiting/);
  await demo.shows(/Add coupons +landed/);

  const root = join(
    env.TMPDIR,
    readdirSync(env.TMPDIR).find((name) => name.startsWith('seatmux-demo-')),
  );
  const inside = (...args) =>
    runCommand(args, { env: { ...bare, SEATMUX_HOME: join(root, 'home') }, cwd: join(root, 'shop') });
  expect(readFileSync(join(root, 'shop/src/coupon.mjs'), 'utf8')).toContain('Math.max');
  expect((await inside('worktrees')).stdout).toMatch(/unmerged +2 +unchecked +demo-\w .* Round cart totals/);
  expect((await inside('run', 'demo-a', 'Do [[run true]] as you like.')).stdout).toContain('scripted seat');
  await inside('config', 'set', 'providers.codex.enabled', 'true');
  expect((await inside('run', 'codex', 'Hello.')).stderr).toContain('not-in-the-demo');

  demo.press(':');
  await demo.shows('Actions and seats');
  demo.press('Add sales tax');
  await demo.shows(/Actions and seats[^]*▸.*Add sales tax/);
  demo.press('\r');
  await demo.shows('F send it the failure');
  demo.press('F');
  await demo.shows(/READY TO LAND[^]*Add sales tax +check passed/);

  demo.press('2');
  await demo.shows(/◆ to review[^]*Round 2 lost 1 of 3 members: security/);
  demo.press('jjR');
  await demo.shows('Hash the tokens');

  demo.press('q');
  expect((await demo.exited).exitCode).toBe(0);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect([join(seatmuxHome, 'seatmux.db'), join(home, 'reached')].filter(existsSync)).toEqual([]);
});

test("the demo needs no git, and has the person's language and theme", async () => {
  const { person, env, seatmuxHome } = await office({ language: 'zh', theme: './mine.json' });
  writeFileSync(join(seatmuxHome, 'mine.json'), '{ "accent": "mauve" }');
  const demo = person(['demo'], {
    env: { HOME: env.HOME, TMPDIR: env.TMPDIR, PATH: '/nowhere' },
    columns: 160,
    rows: 45,
  });
  await demo.shows(/演示[^]*\.seatmux\/mine\.json 有误[^]*购物车金额取整[^]*\$ node test\/login\.mjs/);
  demo.press('q');
  await demo.exited;
});

test('a demo that is interrupted before its room opens leaves nothing behind', async () => {
  const { person, env } = await office();
  const demo = person(['demo']);
  await demo.shows('Starting the scripted');
  demo.press('\x03');
  await demo.exited;
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
