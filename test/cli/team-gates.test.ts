import { expect, test } from 'vitest';
import { newNode, teamOffice } from '../support/team.ts';

test('the person reads the board, and decides on the card that is shown', async () => {
  const { turn, call, script, json, decide } = await teamOffice();
  expect((await script(['team', 'approve'])).stderr).toContain('No gate is open');
  for (const node of ['one', 'two']) {
    await turn('do', node, {}, { ...newNode, marks: ['cost'] });
    await call('advance', { node, gate: 'scope', brief: `Cut ${node}?\nMarks: none` });
  }
  expect((await script(['team', 'status'])).stdout).toMatch(
    /review +Review +audit[^]*one +\w+ +cost[^]*node one: decide on scope\nMarks: cost\n[^]*│ Marks: none/,
  );
  expect((await script(['team', 'approve'])).stderr).toMatch(/2 gates are open.*\(one\)/);
  expect((await script(['team', 'approve', 'one'])).stderr).toContain('user_approval_required');

  expect(await decide('approve', 'ONE')).toMatch(/Cut one\?[^]*Approved/);
  expect(await decide('reject', '--reason', 'Keep it')).toMatch(/Cut two\?[^]*Rejected/);
  await decide('unmark', 'one', 'cost');
  const { gates, nodes } = await json('team', 'status');
  expect([gates, nodes.find(({ node }) => node === 'one').marks]).toEqual([[], []]);
});

test('only the person retires, merges and replaces departments', async () => {
  const { script, json, decide, folder } = await teamOffice('lead,product,design,dev,test');
  expect((await script(['team', 'retire', 'product'])).stderr).toContain('user_approval_required');
  await decide('retire', 'product', '--into', 'design');
  await decide('merge', 'design', 'dev');
  await decide('replace', 'dev', '--provider', 'codex', '--model', 'small');
  expect((await json('team', 'status')).departments).toMatchObject([
    { id: 'lead' },
    { id: 'dev', provider: 'codex', model: 'small', waiting: 2 },
    { id: 'test' },
  ]);
  expect((await folder.limitsOf('dev')).may).toContain('design/');
});
