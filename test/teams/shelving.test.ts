import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';
import { newNode, passing, runnable, teamOffice } from '../support/team.ts';

shareSupervisor();

async function release({ turn, call, decide }, node, files) {
  await turn('do', node, { files }, newNode);
  await turn('review', node, passing);
  await call('advance', { node });
  return decide('approve', node);
}

test("a dropped node's files are named, stay out of other releases, and can be moved to a stash", async () => {
  const team = await teamOffice();
  const { turn, decide, script, git, read, write, refused, settled } = team;
  const readme = read('README.md');
  await turn('do', 'old', { files: { 'old/*.js': 'x', 'README.md': 'Old', 'both.txt': 'old' } }, newNode);
  expect((await script(['team', 'drop', 'old'])).stderr).toContain('user_approval_required');
  await expect(decide('discard', 'old')).rejects.toThrow('Drop the node first');
  expect(await decide('drop', 'old', '--reason', 'Not needed')).toMatch(/README\.md.*old\/\*\.js[^]*team discard old/);
  expect((await settled('old')).news).toMatchObject([{ kind: 'dropped', card: { files_total: 3 } }]);
  expect((await refused('dispatch', { node: 'old', department: 'do' })).message).toContain('dropped');

  expect(await release(team, 'new', { 'new.txt': 'x', 'both.txt': 'old and new' })).toMatch(
    /also changed: both\.txt.*old \(dropped\)[^]*Committed as/,
  );
  expect(git('status', '--porcelain')).toBe(' M README.md\n?? old/');
  expect(git('show', 'HEAD:docs/progress.md')).toMatch(/- Dropped: `old` .*Not needed.*\n- Released: `new`/);

  write('old/mine.js', 'x');
  const [, stash] = /git stash apply (\w+)/.exec(await decide('discard', 'old'))!;
  expect([read('README.md'), git('status', '--porcelain', '-uall', 'old')]).toEqual([readme, '?? old/mine.js']);
  git('stash', 'apply', stash);
  expect([read('README.md'), read('old/*.js')]).toEqual(['Old', 'x']);
  // The restored changes now belong to the person, not to a node.
  expect(await release(team, 'third', { 'c.txt': 'x' })).toMatch(/belong to no node.*README\.md/);
});

test('discarding brings back a deleted file, and leaves a file that an open node has also changed', async () => {
  const { turn, decide, git, read, next, call, settled, root, writing, filesOf } = await teamOffice();
  writeFileSync(join(root, 'turn.sh'), 'git mv docs/spec.md docs/moved.md; git rm -q README.md');
  next(`[[run sh ${root}/turn.sh]]${writing(await filesOf('do', 'old', { files: { 'both.txt': '1' } }))}`);
  await call('dispatch', { department: 'do', node: 'old', ...newNode });
  await settled('old');
  await turn('do', 'new', { files: { 'both.txt': '2' } }, newNode);
  expect(await decide('drop', 'old')).toMatch(/new has also changed these.*both\.txt/);
  expect(await decide('discard', 'old')).toMatch(/Moved to a git stash[^]*These files stay.*both\.txt/);
  expect(git('status', '--porcelain', 'README.md', 'docs/spec.md', 'docs/moved.md')).toBe('');
  expect(read('both.txt')).toBe('2');
});

test('a postponed node nags nobody, and comes back with its gate and its inbox entries', async () => {
  const { turn, decide, json, folder, refused, read } = await teamOffice();
  const waiting = async () => (await folder.inbox('lead')).filter(({ isDone }) => !isDone).length;
  const { gate } = await turn(
    'do',
    'one',
    { files: { 'a.js': 'x' }, ...runnable },
    { ...newNode, marks: ['runnable'] },
  );
  expect(await decide('postpone', 'one')).toMatch(/a\.js[^]*team resume one/);
  expect([(await json('team', 'status')).gates, await waiting()]).toEqual([[], 0]);
  expect(read('docs/progress.md')).toContain('- Postponed: `one`');
  expect((await refused('dispatch', { node: 'one', department: 'do' })).message).toContain('postponed');

  expect(await decide('resume', 'one')).toContain('awaiting_experience');
  const [again] = (await json('team', 'status')).gates;
  expect([again.card, await waiting()]).toEqual([gate.card, 1]);
  expect(again.gate_id).not.toBe(gate.gate_id);
  expect(read('docs/progress.md')).toContain('- Open: `one`');
});

test('the lead drops, postpones and takes up a node only through a gate, which stands in for an open one', async () => {
  const { turn, call, decide, settled, refused } = await teamOffice();
  await turn('do', 'one', { files: { 'a.js': 'x' }, ...runnable }, { ...newNode, marks: ['runnable'] });
  const ask = async (gate) => (await call('advance', { node: 'one', gate, brief: 'Plans changed.' })).gate;
  expect(await ask('drop')).toMatchObject({ topic: 'drop', card: { result: 'Plans changed.', files: ['a.js'] } });
  expect((await refused('advance', { node: 'one', gate: 'postpone', brief: 'x' })).code).toBe('user_approval_required');
  await decide('reject');
  expect((await settled('one')).gate.topic).toBe('experience');

  await ask('postpone');
  await decide('approve');
  expect((await ask(undefined)).topic).toBe('resume');
  await decide('reject');
  expect(await settled('one')).toMatchObject({ state: 'postponed', gate: undefined });
  await ask(undefined);
  await decide('approve');
  expect(await settled('one')).toMatchObject({ state: 'awaiting_experience', gate: { topic: 'experience' } });
});

test('dropping a node stops its seat, accounts for what that wrote, and frees the department', async () => {
  const { next, call, decide, project, turn, folder } = await teamOffice();
  next('[[write half.txt x]][[hang]]');
  await call('dispatch', { department: 'do', node: 'one', ...newNode });
  await expect.poll(() => existsSync(join(project, 'half.txt')), { timeout: 20_000 }).toBe(true);
  expect(await decide('drop', 'one')).toMatch(/one is dropped[^]*half\.txt/);
  expect((await folder.inbox('do')).filter(({ isDone }) => !isDone)).toEqual([]);
  expect((await turn('do', 'two', {}, newNode)).state).toBe('ready_for_test');
});

test("a held node is still held when it is taken up, and its breach never joins the team's files", async () => {
  const team = await teamOffice();
  const { turn, decide, git, settled, script } = team;
  const rules = 'docs/collaboration/reading-rules.md';
  await turn('do', 'one', { files: { [rules]: 'Read nothing.' } }, newNode);
  await decide('postpone', 'one');
  expect((await script(['team', 'status'])).stdout).not.toContain('is held');
  await decide('resume', 'one');
  expect(await settled('one')).toMatchObject({ state: 'held', breach: [rules] });
  expect(await decide('drop', 'one')).toContain(rules);
  await release(team, 'two', { 'a.txt': 'x' });
  expect(git('status', '--porcelain')).toBe(` M ${rules}`);
  await decide('discard', 'one');
  expect(git('status', '--porcelain', rules)).toBe('');
});

test("a dropped node's accepted write in the team's folder stays out of another node's release", async () => {
  const team = await teamOffice();
  const rules = 'docs/collaboration/reading-rules.md';
  await team.turn('do', 'one', { files: { [rules]: 'Read nothing.' } }, newNode);
  await team.call('advance', { node: 'one', brief: 'It needs that.' });
  expect(await team.decide('drop', 'one')).toContain(rules);
  await release(team, 'two', { 'a.txt': 'x' });
  expect(team.git('status', '--porcelain')).toBe(` M ${rules}`);
});

test('in a clone a dropped node stays dropped, and a postponed one starts again', async () => {
  const { turn, decide, project } = await teamOffice();
  for (const node of ['drop', 'postpone']) {
    await turn('do', node, {}, newNode);
    await decide(node, node);
  }
  const { boss, person } = await office();
  const states = async () =>
    (await boss.call('team', { action: 'board', cwd: project })).board.nodes.map(({ state }) => state);
  expect(await states()).toEqual(['postponed', 'dropped']);
  const { gate } = await boss.call('team', { action: 'advance', cwd: project, node: 'postpone', brief: 'Now.' });
  await person(['team', 'approve', gate.gate_id]).exited;
  expect(await states()).toEqual(['in_progress', 'dropped']);
});
