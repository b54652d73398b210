import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { command } from '../support/command.ts';
import { office } from '../support/office.ts';
import { openTerminal } from '../support/terminal.ts';

/** A person's tmux, as they see it, that counts from 1 and has the lines of the manual in its settings. */
async function personsTmux({ root, env, project }, argv) {
  const [, manual] = /```tmux\n([^]*?)```/.exec(readFileSync(new URL('../../docs/tmux.md', import.meta.url), 'utf8'));
  writeFileSync(
    join(root, 'tmux.conf'),
    `set -g base-index 1\nset -g pane-base-index 1\n${manual}set -g status-interval 1\n`,
  );
  writeFileSync(join(root, 'bin/seatmux'), `#!/bin/sh\nexec '${command.join("' '")}' "$@"\n`, { mode: 0o755 });
  const server = ['-u', '-S', join(root, 'tmux')];
  const tmux = async (...args) => (await execa('tmux', [...server, ...args], { reject: false })).stdout;
  onTestFinished(() => tmux('kill-server'));
  const options = { env: { ...env, SHELL: '/bin/sh' }, cwd: project, columns: 160, rows: 40 };
  return { tmux, ...openTerminal(['tmux', ...server, '-f', join(root, 'tmux.conf'), 'new-session', ...argv], options) };
}

test('the status line counts a prompt, and the popup opens on its seat, answers it and closes', async () => {
  const opened = await office();
  const { boss, script } = opened;
  expect((await script(['status', '--tmux'])).stdout).toBe('');
  await boss.run('[[fail 500]]', { title: 'Broken' });
  await boss.start('[[sleep 600000]]', { title: 'Older' });
  const task = await boss.start('[[run /bin/echo from the popup]] [[result]]', { title: 'Asker' });
  await boss.start('[[sleep 600000]]', { title: 'Newer' });
  const screen = await personsTmux(opened, ['cat']);
  await screen.shows(/\?1 +✗1 +●3/);
  screen.press('\x02a');
  const popup = await screen.shows('y allow');
  expect(popup).toMatch(/▸\? Asker[^]*✗ Broken/);
  expect(popup.match(/╭ ▸ \w+|╭ (Broken|Older|Newer)/g)).toEqual(['╭ ▸ Asker']);
  screen.press('y');
  await screen.hides('1 Seats');
  expect((await boss.result(task)).output).toContain('from the popup');
});

test('t sends a seat to a pane beside the room, and leaves the settings of tmux as they were', async () => {
  const opened = await office();
  await opened.boss.run('[[say A long answer.]]');
  const screen = await personsTmux(opened, command);
  await screen.shows('A long answer.');
  await screen.tmux('new-window', '-d', 'cat');
  const before = await screen.tmux('show-options', '-g');
  screen.press('t');
  await screen.shows(/✓ unchecked[^]*↑↓ scroll/);
  expect(await screen.tmux('list-panes', '-a', '-F', '#I.#P')).toBe('1.1\n1.2\n2.1');
  expect(await screen.tmux('show-options', '-g')).toBe(before);
});
