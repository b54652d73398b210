import { expect, test } from 'vitest';
import { holdRound, membersNamed, promptOf, roundWhen, seatIn } from '../support/meeting.ts';
import { office } from '../support/office.ts';

/** Another chat in the same office. Its client name distinguishes it from the others. */
const chat = ({ anotherBoss, env }, name) => anotherBoss({ name, env: { ...env, SEATMUX_HOST_SESSION_ID: name } });
const offer = async (boss, more = {}) => ({
  workspace_id: (await boss.call('handover', { release: true, ...more })).workspace_id,
});

test('running tasks, open prompts, unreceived results and a meeting all move to the claimer', async () => {
  const opened = await office();
  const { boss, project } = opened;
  const asking = await boss.start('[[run /bin/echo ran]] [[result]]', { title: 'The shop' });
  const prompt = await boss.prompt(asking);
  const { group_id, round } = await boss.call('run_round', {
    members: membersNamed('a', 'b'),
    cwd: project,
    seats: ['a', 'b'],
    prompt: 'Discuss.',
    instructions: { a: '[[ask Which? | One | Two]] [[result]]' },
  });
  const question = promptOf(await roundWhen(boss, round, (now) => seatIn(now, 'a').prompts), 'a');
  const done = await boss.start('[[say not yet read]]');
  await expect.poll(async () => (await boss.look(done)).status).toBe('succeeded');
  const workspace = await offer(boss, { note: 'Ship it. password=hunter2hunter2' });

  const heir = await chat(opened, 'heir');
  const { waiting } = await heir.call('handover');
  expect(waiting).toMatchObject([{ ...workspace, title: 'The shop', cwd: project }]);
  expect(waiting[0].note).toMatch(/^Ship it\. (?!.*hunter2)/);
  expect(await heir.call('handover', workspace)).toMatchObject({
    status: 'claimed',
    note: waiting[0].note,
    conversations: [{ conversation_id: workspace.workspace_id }, { conversation_id: group_id }],
    pending_ids: [asking.invocation_id, round.round_id],
    unreceived: [{ id: done.invocation_id }],
  });
  expect((await heir.call('handover')).waiting).toEqual([]);

  const first = await heir.call('wait');
  expect(first.updates).toMatchObject([{ output: 'not yet read' }, { prompts: [{ prompt_id: prompt.prompt_id }] }]);
  expect(promptOf(first.rounds[0], 'a')).toEqual(question);

  const { invocation_id } = asking;
  for (const [tool, input] of [
    ['wait', { ids: [invocation_id] }],
    ['answer_prompt', { ...prompt.ids, decision: 'allow' }],
    ['steer', { invocation_id, message: 'Still mine.' }],
    ['cancel', { id: invocation_id }],
    ['cancel', { id: round.round_id }],
    ['run_round', { group_id, prompt: 'A remark.' }],
    ['start_agent', boss.task('x', { forward: [first.updates[0].message_id] })],
    ['start_agent', boss.task('x', { conversation_id: workspace.workspace_id })],
    ['handover', { ...workspace, release: true }],
  ])
    expect(await boss.refusal(tool, input), tool).toMatchObject({
      code: 'not_yours',
      message: expect.stringContaining('handover'),
    });

  await heir.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  await heir.call('answer_prompt', { ...question, answers: { 'Which?': 'Two' } });
  const { output, session_id } = await heir.result(asking);
  expect(output).toContain('ran');
  expect((await roundWhen(heir, round)).answers.a).toContain('Two');
  expect((await holdRound(heir, { group_id, seats: ['b'], prompt: 'Go on.' })).status).toBe('finished');
  expect((await heir.run('[[history]]', { session_id })).output).toContain('echo ran');
});

test("the old boss's pending waits say where the work went, and it starts afresh", async () => {
  const opened = await office();
  const { boss } = opened;
  const task = await boss.start('[[run true]]');
  await boss.prompt(task);
  const waits = [boss.call('wait'), boss.call('wait', { ids: [task.invocation_id] })];
  const workspace = await offer(boss);
  const heir = await chat(opened, 'codex-mcp-client');
  await heir.call('handover', workspace);
  for (const reply of await Promise.all(waits)) {
    expect(reply).toMatchObject({ updates: [], handed_over: { ...workspace, host: 'codex' } });
    expect(reply.next).toContain(workspace.workspace_id);
  }
  expect((await heir.call('wait', { wait_seconds: 0 })).reason).toBe('ready');

  expect((await boss.run('Something new.')).conversation_id).not.toBe(workspace.workspace_id);
  expect(await boss.call('wait')).not.toHaveProperty('handed_over');
});

test('an offer can be withdrawn, and the work stays with its boss until it is claimed', async () => {
  const opened = await office();
  const { boss } = opened;
  const heir = await chat(opened, 'heir');
  const workspace = { workspace_id: (await boss.run('x')).conversation_id };
  expect((await heir.refusal('handover', workspace)).code).toBe('not_offered');
  expect((await heir.refusal('handover', { ...workspace, release: true })).code).toBe('not_yours');
  expect((await heir.refusal('handover', { workspace_id: 'nothing' })).code).toBe('not_found');
  expect((await boss.refusal('handover', { note: 'No release.' })).code).toBe('invalid_argument');

  await offer(boss);
  expect(await boss.run('y')).toMatchObject({ conversation_id: workspace.workspace_id });
  expect((await heir.call('handover')).waiting).toHaveLength(1);
  expect((await boss.call('handover', { release: false })).status).toBe('withdrawn');
  expect((await heir.call('handover')).waiting).toEqual([]);
  expect((await heir.refusal('handover', workspace)).code).toBe('not_offered');
  expect((await boss.call('handover', workspace)).status).toBe('yours');
});

test('of two claimers one wins, and a chat that has dispatched cannot claim', async () => {
  const opened = await office();
  const [busy, ...rivals] = await Promise.all(['busy', 'one', 'two'].map((name) => chat(opened, name)));
  await Promise.all([opened.boss.run('x'), busy.run('y')]);
  const workspace = await offer(opened.boss);
  expect((await busy.refusal('handover', workspace)).code).toBe('workspace_in_use');
  const replies = await Promise.all(rivals.map((rival) => rival.raw('handover', workspace)));
  expect(replies.map(({ structuredContent: { status, error } }) => status ?? error.code).sort()).toEqual([
    'claimed',
    'not_offered',
  ]);
});

test('a task that is dispatched together with a claim stays with its chat', async () => {
  const opened = await office();
  await opened.boss.run('x');
  const workspace = await offer(opened.boss);
  const heir = await chat(opened, 'heir');
  await heir.call('list');
  const [task, claim] = await Promise.all([
    heir.start('[[say mine]]', { worktree: true }),
    heir.raw('handover', workspace),
  ]);
  expect(task.conversation_id === workspace.workspace_id).toBe(!claim.isError);
  expect((await heir.result(task)).output).toBe('mine');
});

test('a meeting that is opened together with a claim stays with its chat', async () => {
  const opened = await office();
  const opening = { members: membersNamed('a', 'b'), cwd: opened.project };
  const heir = await chat(opened, 'heir');
  // Each extra request before the claim delays it, so the claim arrives at a later point in the meeting's opening.
  for (let lead = 0; lead < 8; lead++) {
    const [giver, taker] = [{ manager_session_id: `giver-${lead}` }, { manager_session_id: `taker-${lead}` }];
    await heir.call('run_round', { ...opening, ...giver });
    const workspace = await offer(heir, giver);
    await heir.call('list', taker);
    const claimAfter = async (requests) => {
      for (let sent = 0; sent < requests; sent++) await heir.client.ping();
      return heir.raw('handover', { ...workspace, ...taker });
    };
    const [{ group_id }, claim] = await Promise.all([
      heir.call('run_round', { ...opening, ...taker }),
      claimAfter(lead),
    ]);
    expect([undefined, 'workspace_in_use']).toContain(claim.structuredContent.error?.code);
    await heir.call('run_round', { group_id, prompt: 'Still mine.', ...taker });
  }
});

test('an offer and a claim each survive a restart, with the unreceived result', async () => {
  const opened = await office();
  const { boss, script } = opened;
  const task = await boss.start('[[say kept]]');
  await expect.poll(async () => (await boss.look(task)).status).toBe('succeeded');
  const workspace = await offer(boss, { note: 'Read this.' });
  await script(['stop']);
  const heir = await chat(opened, 'heir');
  expect(await heir.call('handover', workspace)).toMatchObject({ status: 'claimed', note: 'Read this.' });
  await script(['stop']);
  expect((await boss.call('wait')).updates).toEqual([]);
  expect((await boss.refusal('cancel', { id: task.invocation_id })).code).toBe('not_yours');
  expect((await heir.call('wait')).updates).toMatchObject([{ output: 'kept' }]);
});

test('the person offers the workspace of a boss that is gone', async () => {
  const opened = await office();
  const { boss, script, json } = opened;
  expect((await script(['handover'])).stdout).toBe('There are no workspaces yet.');
  const task = await boss.start('[[run /bin/echo ran]] [[result]]', { title: 'Left behind' });
  const workspace_id = task.conversation_id;
  await boss.prompt(task);
  await boss.close();

  expect((await script(['handover'])).stdout).toMatch(new RegExp(`${workspace_id} .* Left behind`));
  expect(await script(['handover', '--withdraw'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('workspace'),
  });
  await script(['handover', workspace_id.slice(0, 6)]);
  expect(await json('handover')).toMatchObject([{ workspace_id, offered: true }]);
  expect((await json('handover', workspace_id, '--withdraw')).status).toBe('withdrawn');
  expect((await script(['handover', workspace_id, '--note', 'From me.'])).stdout).toContain(workspace_id);

  const heir = await chat(opened, 'heir');
  expect((await heir.call('handover', { workspace_id })).note).toBe('From me.');
  await heir.call('answer_prompt', { ...(await heir.prompt(task)).ids, decision: 'allow' });
  expect((await heir.result(task)).output).toContain('ran');
});
