import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tell } from '../screens/programs.ts';
import { callTool, hostChat, hostScreen } from '../support/hosts.ts';
import { office } from '../support/office.ts';

test.each([
  ['claude', undefined],
  ['codex', true],
])('real %s is rung once for a result and once across a kill, and keeps half-typed text', async (host, wake_boss) => {
  const opened = await office({ wake_boss, providers: { scripted: { tier: 'full' } } });
  const { model, root, project, json, supervisorPid } = opened;
  model.scriptFor = (prompt) => {
    const number = /seatmux ring (\d+)/.exec(prompt)?.[1];
    return number ? `${callTool('wait')} [[say Collected ${number}.]]` : prompt;
  };
  // A host also asks its model for a chat's title, with no tools.
  const calls = () =>
    model.requests.filter(({ body }) => body?.tools?.length > 0).map(({ body }) => JSON.stringify(body));
  const screen = await hostScreen(host, opened);
  const gate = join(root, 'gate');
  const start = (prompt) => callTool('start_agent', { provider: 'scripted', cwd: project, prompt });
  const held = `[[run until test -e ${gate}; do sleep 0.05; done; echo gate-$((6*7))]] [[result]]`;
  await tell(screen, `${start(held)} ${start('[[sleep 600000]]')} [[say Dis]][[say patched.]]`, '[[');
  await screen.shows(/Dis\s*patched\./);
  const idle = calls().length;
  expect(calls().at(-1)).toContain('you will be rung');
  screen.press('half a thought');
  await screen.shows('half a thought');
  const [endless, first] = await json('ls');
  expect(calls()).toHaveLength(idle);

  // A turn is two calls: one for the ring, and one for the reply of `wait`.
  writeFileSync(gate, '');
  await screen.shows('Collected 1.');
  expect(calls().slice(idle)).toEqual([
    expect.stringContaining(`news of ${first.invocation_id}.`),
    expect.stringContaining('gate-42'),
  ]);
  expect(calls()[idle]).not.toContain('gate-42');

  process.kill(await supervisorPid(), 'SIGKILL');
  await screen.shows('Collected 2.');
  expect(calls().slice(idle + 2)).toEqual([
    expect.stringContaining(`news of ${endless.invocation_id}.`),
    expect.stringContaining('supervision_lost'),
  ]);
  await screen.shows(/Collected 2\.[^]*[❯›]\s+half a thought/);
});

test.each(['claude', 'codex'])('headless %s is told to wait, and is not rung', async (host) => {
  const opened = await office({ wake_boss: true });
  // As when the person's interactive Claude Code runs the command.
  const chat = await hostChat(host, { ...opened, env: { ...opened.env, CLAUDE_CODE_ENTRYPOINT: 'cli' } });
  const start = callTool('start_agent', { provider: 'scripted', cwd: opened.project, prompt: 'x' });
  // The turn outlasts the time in which a ring would come.
  const { next } = await chat(`${start} [[sleep 3000]]`);
  expect(next).toContain('then call wait');
  await chat(callTool('wait'));
  expect(JSON.stringify(opened.model.requests)).not.toContain('seatmux ring 1');
});
