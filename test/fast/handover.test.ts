import { expect, test } from 'vitest';
import { office, refusal } from './support/office.ts';

test('a handover moves running work, its prompts and its results to the new boss, for good', async () => {
  const { boss, otherBoss, agents, crash } = await office();
  const heir = otherBoss('second');
  const task = await boss.start('Work');
  await agents.turn('Work').askToRun('make');
  await boss.wait();
  const waiting = boss.wait({ wait_seconds: 600 });
  const { workspace_id } = await boss.request('handover', { release: true, note: 'Half done' });
  const claim = await heir.request('handover', { workspace_id });
  expect(claim).toMatchObject({ status: 'claimed', note: 'Half done', pending_ids: [task.invocation_id] });
  expect((await waiting).handed_over).toEqual({ workspace_id, host: 'codex' });
  expect(await heir.wait()).toMatchObject({ reason: 'ready', updates: [{ reason: 'prompt_pending' }] });
  expect([await refusal(boss.answer('allow')), await refusal(heir.answer('allow'))]).toEqual(['not_yours', 'accepted']);
  await agents.turn('Work').end();
  await crash();
  expect([(await boss.wait()).updates, (await heir.wait()).updates]).toMatchObject([[], [{ output: 'Done.' }]]);
});

test('a workspace is claimed only while it is offered, by one boss that has no work of its own', async () => {
  const { boss, otherBoss, person } = await office();
  const { conversation_id: workspace_id } = await boss.run('Job A');
  const claim = (id: string) => refusal(otherBoss(id).request('handover', { workspace_id }));
  await boss.request('handover', { release: true });
  await boss.request('handover', { release: false });
  expect(await claim('second')).toBe('not_offered');
  expect(await refusal(otherBoss('second').request('handover', { workspace_id, release: true }))).toBe('not_yours');
  await person.request('handover', { workspace_id, release: true });
  await otherBoss('busy').run('Job B');
  expect(await claim('busy')).toBe('workspace_in_use');
  expect((await Promise.all([claim('second'), claim('third')])).sort()).toEqual(['accepted', 'not_offered']);
});
