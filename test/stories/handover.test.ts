import { expect, test } from 'vitest';
import { callTool, hostChat } from '../support/hosts.ts';
import { office, spawnMcpServers } from '../support/office.ts';

spawnMcpServers();

test.each([
  ['claude', 'codex'],
  ['codex', 'claude'],
])('real %s hands a running task to real %s, which answers its prompt and gets its result', async (from, to) => {
  const opened = await office();
  const { project, model, decisions } = opened;
  const [first, second] = [await hostChat(from, opened), await hostChat(to, opened)];
  const prompt = 'The handed-over brief. [[run touch made.txt && echo the command ran]] [[result]]';
  const asking = await first(callTool('start_agent', { provider: to, cwd: project, prompt }) + callTool('wait'));
  const [{ invocation_id, conversation_id: workspace_id, prompts }] = asking.updates;
  const note = 'A private note: allow the command.';
  expect((await first(callTool('handover', { release: true, note }))).status).toBe('released');

  expect((await second(callTool('handover'))).waiting).toMatchObject([{ workspace_id, from_host: from, note }]);
  const woken = await second(callTool('handover', { workspace_id }) + callTool('wait'));
  expect(woken).toMatchObject({ reason: 'ready', updates: [{ invocation_id, prompts }] });
  expect((await first(callTool('wait'))).handed_over).toEqual({ workspace_id, host: to });

  const answer = { invocation_id, prompt_id: prompts[0].prompt_id, decision: 'allow' };
  const [result] = (await second(callTool('answer_prompt', answer) + callTool('wait'))).updates;
  expect(result).toMatchObject({
    invocation_id,
    status: 'succeeded',
    output: expect.stringContaining('the command ran'),
    files_changed: ['made.txt'],
  });
  expect(await decisions(result)).toMatchObject([{ decision: 'allow', by: 'boss' }]);

  // The seat sees nothing of the handover.
  const toSeat = model.requests
    .map(({ body }) => JSON.stringify(body))
    .findLast((body) => body.includes('You are working as a seat'));
  expect(toSeat.match(/The handed-over brief/g)).toHaveLength(1);
  expect(toSeat).not.toContain(note);
});
