// When a result is given, nothing of its seat is still writing, or the result says what is.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';
import type { Agent } from './agent.ts';
import { agent as claude, configure as configureClaude } from './agents/claude.ts';

shareSupervisor();

const agents: Agent[] = Object.values(import.meta.glob('./agents/*.ts', { eager: true })).map(({ agent }) => agent);
const realClis = agents.filter(({ provider }) => provider.about.tried);

const build = 'until test -e gate; do sleep 0.1; done; echo built > built.txt';
const server = `require('net').createServer().listen(0, '127.0.0.1');`;

describe.for(realClis)('$provider.id', ({ provider, background }) => {
  const start = background ?? ((command) => `[[run nohup sh -c '${command}' >/dev/null 2>&1 &]]`);

  test('a task waits for a background command before its check, and names a server instead', async () => {
    const { boss, configure, project, script } = await office();
    writeFileSync(join(project, 'server.cjs'), server);
    appendFileSync(join(project, '.gitignore'), 'gate\n');
    // As a person's seats do, it has seatmux itself as an MCP server, which is no background command.
    await script(['setup', '--yes', provider.id]);

    // Codex's sandbox allows no server.
    const tier = provider.id === 'codex' ? { providers: { codex: { tier: 'full' } } } : {};
    configure({ ...tier, projects: { [project]: { allow: ['cat built.txt'] } } });
    const brief = `${start('node server.cjs')} ${start(build)} [[say Started.]]`;
    const task = await boss.start(brief, { provider: provider.id, check: 'cat built.txt' });
    await expect
      .poll(async () => {
        const { prompts = [], activity, status, invocation_id } = await boss.look(task);
        for (const { prompt_id } of prompts)
          await boss.call('answer_prompt', { invocation_id, prompt_id, decision: 'allow' });
        return status === 'running' ? activity?.tool_name : status;
      })
      .toMatch(/^(background|succeeded|failed)$/);
    expect(existsSync(join(project, 'built.txt'))).toBe(false);
    writeFileSync(join(project, 'gate'), '');

    expect(await boss.result(task)).toMatchObject({
      status: 'succeeded',
      output: expect.stringContaining('Started.'),
      check: { exit_code: 0, output: 'built\n' },
      files_changed: ['built.txt'],
      warnings: [expect.stringMatching(/^Still running in the background[^`]*`[^`]*node server\.cjs`\./)],
    });
  });
});

test("a command in Claude Code's sandbox is found, and the sandbox's proxies and mount points are not taken for its work", async () => {
  const { boss, home } = await office();
  configureClaude(home, 'settings.json', { sandbox: { enabled: true } });
  const task = await boss.start(claude.background('touch real.txt; sleep 600'), { provider: 'claude', worktree: true });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  const { warnings, elapsed_ms, files_changed } = await boss.result(task);
  expect(warnings).toEqual([expect.stringMatching(/^Still running in the background[^`]*`sleep 600`\./)]);
  // seatmux waits at least this long for a background command that is not a server.
  expect(elapsed_ms).toBeGreaterThan(10_000);
  expect(files_changed).toEqual(['real.txt']);
  expect(await boss.call('worktree', { action: 'merge', invocation_id: task.invocation_id })).toMatchObject({
    files: [{ path: 'real.txt' }],
    warnings: [expect.stringContaining('background'), expect.stringContaining('No git hook')],
  });
});
