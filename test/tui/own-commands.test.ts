// The room starts seatmux itself: for the demo and the set-up, and in a tmux pane.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { launcherFor } from '../../src/settings/launcher.ts';
import { speak } from '../../src/text/words.ts';
import { sendToTmuxPane } from '../../src/tui/actions/seat-actions.ts';
import { runSeatmux } from '../../src/tui/first-screen/run-seatmux.ts';

vi.mock('../../src/process/await-enter.ts');

test('a command starts after an upgrade has removed the Node that the room began with', () => {
  const root = mkdtempSync(join(tmpdir(), 'seatmux-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [script, log] = [join(root, 'seatmux.js'), join(root, 'log')];
  for (const file of [script, log]) writeFileSync(file, '');
  mkdirSync(join(root, 'v22.2.0'));
  writeFileSync(join(root, 'v22.2.0/node'), `#!/bin/sh\necho "$2" >"${log}"\n`, { mode: 0o755 });
  const paths: [string, string] = [join(root, 'v22.1.0/node'), script];
  const install = { paths, command: ['/bin/sh', '-c', launcherFor(paths), 'seatmux'] };
  runSeatmux({ install, env: { PATH: root }, lend: (run) => run() }, 'demo', { keepsOutput: false });
  expect(readFileSync(log, 'utf8')).toBe('demo\n');
});

test("if tmux cannot open a pane, the next step is in the room's language", async () => {
  speak('zh');
  onTestFinished(() => speak('en'));
  const room = { env: { PATH: '/nowhere' }, install: { command: [] }, settings: { path: '/nowhere/config.json' } };
  await expect(sendToTmuxPane({ room, task: { invocation_id: 'abc' } })).rejects.toMatchObject({
    next: expect.stringMatching(/^请.*`seatmux attach abc`/),
  });
});
