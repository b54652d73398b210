import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, pastFirstRun } from '../support/hosts.ts';
import { office } from '../support/office.ts';
import { living, notingPids, pidsIn, untilGone } from '../support/processes.ts';
import { leave, tell } from './programs.ts';

const wide = { columns: 200, rows: 50 };

test.each([
  ['claude', /❯/, '/exit'],
  ['codex', /Ask Codex[^]*mock-model/, '/quit'],
])('%s runs beside the seats, dispatches, and survives a detach', async (host, ready, quit) => {
  const opened = await office();
  const { person, script, configure, json, root, home, seatmuxHome, project } = opened;
  const pids = join(root, 'pids');
  // On a slow machine a ring could come between the two calls, and would replace the rest of the model's script.
  configure({ wake_boss: false, providers: { [host]: { command: notingPids(pids, [host]) } } });
  pastFirstRun(opened);
  // The host's own tool timeout would cut the wait short, and by default Codex would not pass COLOUR on to the seat.
  const env = { ...opened.env, SEATMUX_HOME: seatmuxHome, MCP_TOOL_TIMEOUT: '1000', COLOUR: 'teal' };

  const first = person(['boss', host], { ...wide, env });
  await first.shows(ready);
  if (host === 'claude') {
    // Claude Code starts a turn without waiting for a slow MCP server, so wait until it shows seatmux as connected.
    await tell(first, '/mcp');
    await first.shows(/✔.*seatmux|seatmux.*✔/);
    first.press('\x1b');
    await first.hides('✔');
  }
  const prompt = '[[sleep 1500]] [[run echo seat-sees-$COLOUR]] [[result]] [[sleep 600000]]';
  const dispatch = callTool('start_agent', { provider: 'scripted', cwd: project, title: 'Errand', prompt });
  await tell(first, `${dispatch} ${callTool('wait')} [[result]]`, '[[tool');
  await first.shows(/▸ .*boss.*╮╭/);
  await first.shows('"reason":"ready"');
  first.press(leave);
  await first.shows('y allow');
  first.press('y');
  await first.shows('seat-sees-teal');
  first.press('q');
  await first.exited;
  expect((await script(['stop'])).stderr).toContain(`${host} in ${realpathSync(project)} (a boss in its pane)`);

  const other = person(['boss', host, '--', '--model', 'other'], { env });
  await other.shows('with other arguments');
  const room = person(['boss', host.toUpperCase()], { columns: 80, rows: 24, env });
  await room.shows(ready);
  expect(await living(await pidsIn(pids, 1))).toHaveLength(1);
  await tell(room, quit);
  await room.shows('The boss has quit.');
  await untilGone(await pidsIn(pids, 1));
  expect((await json('status')).running).toBe(1);
  for (const file of ['.claude.json', '.codex/config.toml'])
    expect(readFileSync(join(home, file), 'utf8')).not.toContain('seatmux.js');
});

test('a host gets its own arguments, is found from any room, and ends with a forced stop', async () => {
  const { person, room: openRoom, script, configure, root } = await office();
  const pids = join(root, 'pids');
  const host = ['/bin/bash', '-c', 'echo "last: ${*: -2}"; exec cat', 'claude'];
  configure({ providers: { claude: { command: notingPids(pids, host) } } });
  await person(['boss', 'claude', '--', '--resume', '$(false)']).shows('last: --resume $(false)');

  const room = openRoom();
  await room.shows('B boss');
  room.press('B');
  await room.shows('last: --resume');
  await script(['stop', '--force']);
  expect(await living(await pidsIn(pids))).toEqual([]);
});

test('a CLI that is no host, or is not installed, is refused in plain text', async () => {
  const { person, script } = await office({ providers: { codex: { command: ['no-such-codex'] } } });
  expect((await script(['boss', 'claud'])).stderr).toContain('Use one of: claude, codex.');
  expect((await script(['boss', 'claude'])).stderr).toContain('needs a terminal');
  await person(['boss', 'codex']).shows('Install Codex');
});
