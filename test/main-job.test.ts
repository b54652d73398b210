import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { command } from './support/command.ts';
import { callTool, hostChat } from './support/hosts.ts';
import { office, spawnMcpServers } from './support/office.ts';
import { openTmux } from './support/tmux.ts';

spawnMcpServers();

describe.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('real %s as boss, real %s as seat', (host, provider) => {
  const brief = '[[stream 8 50]] [[run touch made.txt && echo the command ran]] [[result]]';

  async function followUp(chat, { session_id }) {
    const { wait } = await chat(callTool('start_agent', { session_id, prompt: '[[history]]', wait: true }));
    expect(wait.updates).toMatchObject([
      { status: 'succeeded', session_id, output: expect.stringContaining('[stream 8 50]') },
    ]);
  }

  test('the person watches in tmux and approves with one key', async () => {
    const opened = await office();
    const { env, project, decisions } = opened;
    const chat = await hostChat(host, opened);
    const room = await openTmux(command, { env, cwd: project, columns: 120, rows: 36 });
    await room.shows('seatmux');

    const asking = chat(
      callTool('start_agent', { provider, cwd: project, title: 'the main job', prompt: brief }) + callTool('wait'),
    );
    await room.shows(/line 1\b[^]*line 8\b/);
    await room.shows(new RegExp(`${provider} asks to run[^]*touch made.txt && echo the command ran`));
    expect((await asking).updates).toMatchObject([{ reason: 'prompt_pending' }]);
    expect(existsSync(join(project, 'made.txt'))).toBe(false);

    await room.shows('y allow');
    const waiting = chat(callTool('wait'));
    await room.press('y');
    const [result] = (await waiting).updates;
    expect(result).toMatchObject({
      status: 'succeeded',
      output: expect.stringContaining('the command ran'),
      files_changed: ['made.txt'],
    });
    expect(await decisions(result)).toMatchObject([{ decision: 'allow', by: 'user' }]);
    await followUp(chat, result);
  });

  test('with no control room open, the boss answers', async () => {
    const opened = await office();
    const chat = await hostChat(host, opened);
    const asking = await chat(
      callTool('start_agent', { provider, cwd: opened.project, prompt: brief }) + callTool('wait'),
    );
    const [{ invocation_id, prompts }] = asking.updates;
    expect(prompts[0].tool_input).toContain('touch made.txt');

    const answer = { invocation_id, prompt_id: prompts[0].prompt_id, decision: 'allow' };
    const [result] = (await chat(callTool('answer_prompt', answer) + callTool('wait'))).updates;
    expect(result).toMatchObject({
      status: 'succeeded',
      output: expect.stringContaining('the command ran'),
      files_changed: ['made.txt'],
    });
    expect(await opened.decisions(result)).toMatchObject([{ decision: 'allow', by: 'boss' }]);
    await followUp(chat, result);
  });
});
