import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { briefsOf } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { failing, newNode, passing, runnable, teamOffice } from '../support/team.ts';

shareSupervisor();

const kinds = ({ news }) => news.map(({ kind }) => kind);

test('a node with no marks goes from work to audit to release, and only its own files are committed', async () => {
  const { turn, call, decide, git, read, folder, home, settled } = await teamOffice();
  await turn('do', 'other', { files: { 'other.txt': 'x' } }, newNode);
  const done = await turn('do', 'greet', { files: { 'src/*.js': 'x' } }, { ...newNode, title: 'Greet' });
  expect(done).toMatchObject({ state: 'ready_for_test', news: [{ kind: 'reported', department: 'do' }] });
  const { sessionId, paths } = await folder.department('do');
  expect(read(paths.inbox)).toMatch(/Greet the user\.[^]*An empty name/);
  expect(briefsOf(home, sessionId).map((brief) => /onboarding/.test(brief))).toEqual([true, false]);
  expect(briefsOf(home, sessionId).join()).not.toContain('Greet the user');

  expect((await turn('review', 'greet', passing)).state).toBe('test_passed');
  expect((await call('advance', { node: 'GREET', brief: 'Ship it.' })).gate).toMatchObject({
    topic: 'release',
    card: { advice: 'Ship it.' },
  });
  expect(await decide('approve', 'greet')).toContain('Committed as');
  expect(
    git('show', '--format=%s', '--name-only')
      .split('\n')
      .filter((name) => !name.startsWith('docs/collaboration/')),
  ).toEqual(['Greet', '', 'docs/progress.md', 'src/*.js']);
  expect(git('status', '--porcelain')).toBe('?? other.txt');
  expect(kinds(await settled('greet'))).toEqual(['gate', 'released']);
});

test('a task needs its exit, failure paths and marks, and a department has one node at a time', async () => {
  const { call, refused, next, boss, settled, writing, filesOf } = await teamOffice('lead,do,research,review');
  const task = { department: 'do', node: 'one', ...newNode };
  for (const name of ['acceptance_exit', 'failure_paths', 'marks', 'brief'])
    expect((await refused('dispatch', { ...task, [name]: undefined })).message).toContain(name);
  expect((await refused('dispatch', { ...task, failure_paths: [...'abcd'] })).code).toBe('too_large');
  expect((await refused('dispatch', { ...task, department: 'lead' })).message).toContain("no department's work");
  expect((await refused('dispatch', { ...task, department: 'review' })).code).toBe('node_not_ready');
  expect((await call('board')).board.nodes).toEqual([]);

  next(`[[run true]] ${writing(await filesOf('do', 'one'))}`, writing(await filesOf('research', 'two')));
  const { node, team_id } = await call('dispatch', { ...task, marks: ['cost'] });
  expect((await refused('dispatch', { ...task, node: 'two' })).code).toBe('seat_busy');
  expect((await call('dispatch', { ...task, node: 'two', department: 'research' })).node.turn.status).toBe('waiting');
  expect((await call('staff', { department: 'do' })).warnings).toEqual([expect.stringContaining('not interrupted')]);
  const [{ prompts }] = (await boss.call('wait', { ids: [team_id] })).updates;
  await boss.call('answer_prompt', {
    invocation_id: node.turn.invocation_id,
    prompt_id: prompts[0].prompt_id,
    decision: 'deny',
  });
  expect((await settled('two')).state).toBe('ready_for_test');
  expect(await call('dispatch', task)).toMatchObject({
    node: { marks: ['cost'] },
    warnings: [expect.stringContaining('Only the person')],
  });
});

test('an incomplete report goes back once, and then reaches the lead as incomplete', async () => {
  const { turn, read, folder, write, filesOf, call } = await teamOffice();
  const node = await turn(
    'do',
    'one',
    { Outputs: ['gone.txt', '../outside'], Verification: null },
    newNode,
    '[[say Done!]]',
  );
  expect(node).toMatchObject({ state: 'blocked', news: [{ kind: 'incomplete' }] });
  const missing = /Verification is missing[^]*gone\.txt, \.\.\/outside/;
  expect(node.news[0].text).toMatch(missing);
  expect(read((await folder.department('do')).paths.inbox)).toMatch(missing);

  for (const [path, text] of Object.entries(await filesOf('do', 'one'))) write(path, text);
  expect((await call('advance', { node: 'one' })).node.state).toBe('ready_for_test');
  expect((await turn('do', 'two', { front: { status: 'Blocked' } }, newNode)).news.at(-1).kind).toBe('blocked');
});

test('a write outside the limits holds the node until it is undone or accepted, and widening them is one', async () => {
  const { turn, call, refused, read, folder, next, settled, root } = await teamOffice('lead,research,review');
  const { role } = (await folder.department('research')).paths;
  const before = read(role);
  const held = await turn(
    'research',
    'one',
    { files: { 'research/a.md': 'x', 'README.md': 'Mine.', [role]: `${before}- \`**\`\n` } },
    newNode,
  );
  expect(held).toMatchObject({ state: 'held', breach: ['README.md', role], news: [{ kind: 'held' }] });
  expect(read('README.md')).toBe('Mine.');
  expect((await refused('dispatch', { node: 'one', department: 'review' })).code).toBe('node_not_ready');

  next(`[[run sh ${root}/turn.sh]]`);
  writeFileSync(join(root, 'turn.sh'), 'git checkout README.md');
  await call('dispatch', { node: 'one', department: 'research' });
  expect((await settled('one')).breach).toEqual([role]);
  expect((await refused('advance', { node: 'one' })).next).toContain('why these writes are accepted');
  expect((await call('advance', { node: 'one', brief: 'It needs them.' })).node.state).toBe('ready_for_test');
});

test('an audit has to be whole and independent, and the lead cannot overrule it', async () => {
  const { turn, call, refused, folder, decide, next, writing, filesOf, settled, read } = await teamOffice();
  await turn('do', 'one', {}, newNode);
  await folder.setSession('review', (await folder.department('do')).sessionId);
  expect((await refused('dispatch', { node: 'one', department: 'review' })).message).toContain(
    "producer's conversation",
  );
  await decide('replace', 'review');

  const graded = writing(await filesOf('review', 'one', failing));
  const failed = await turn('review', 'one', { ...passing, Findings: ['It is slow'], Probes: null }, {}, graded);
  expect(read((await folder.department('review')).paths.inbox)).toMatch(
    /It is slow" What is the grade[^]*Probes is missing/,
  );
  expect(failed).toMatchObject({ state: 'test_failed', card: { failure: { impact: 'No login', cause: 'A typo' } } });
  expect((await refused('dispatch', { node: 'one', department: 'review' })).next).toContain('cannot be overruled');

  next(writing(await filesOf('do', 'one')));
  expect((await call('advance', { node: 'one', brief: 'Mend the typo.' })).node.turn.department).toBe('do');
  await settled('one');
  const traded = await turn('review', 'one', { ...failing, 'Trade-off': 'scope' });
  expect(traded.gate.topic).toBe('trade_off');
  expect((await refused('advance', { node: 'one' })).code).toBe('user_approval_required');
  await decide('reject', '--reason', 'Keep the scope.');
  await turn('do', 'one');
  expect(read((await folder.department('do')).paths.inbox)).toContain('Keep the scope.');
});

test('the third clean audit in a row, or a request, brings a blind review by a fresh read-only seat', async () => {
  ownSupervisor();
  const { turn, call, next, settled, boss, read } = await teamOffice();
  const audited = async (node, ...later) => (
    await turn('do', node, {}, newNode),
    turn('review', node, passing, {}, ...later)
  );
  expect([kinds(await audited('one')), kinds(await audited('two'))]).toEqual([['reported'], ['reported']]);
  expect((await audited('three', '[[write x.txt x]] [[say P3 A long line\nP0: none\nVerdict: pass]]')).state).toBe(
    'test_passed',
  );
  const [blind, audit] = (await boss.call('list')).invocations;
  expect(blind).toMatchObject({ role: 'blind review', read_only: expect.any(String), files_changed: [] });
  expect(blind.session_id).not.toBe(audit.session_id);
  expect((await call('advance', { node: 'three' })).gate.card.risk).toContain('P3 A long line');

  next('[[say - P1 It loses data\nVerdict: fail]]');
  await call('advance', { node: 'one', blind_review: true });
  const { state, card } = await settled('one');
  expect(state).toBe('test_failed');
  expect(read(card.report)).toContain('It loses data');
});

test('security joins before a release, and finance on a cost, where it warns and never blocks', async () => {
  const { turn, call, refused, decide } = await teamOffice('lead,do,review,security,finance');
  await turn('do', 'one', {}, { ...newNode, marks: ['cost', 'runnable'] }, '[[say No card.]]');
  await decide('unmark', 'one', 'runnable');
  await call('advance', { node: 'one' });
  await turn('review', 'one', passing, {}, '[[say Verdict: pass]]');
  expect((await refused('advance', { node: 'one' })).next).toBe('Dispatch security.');
  await turn('security', 'one', passing);
  expect((await refused('advance', { node: 'one' })).next).toBe('Dispatch finance.');
  expect((await turn('finance', 'one', { ...failing, Findings: ['P0 It costs a fortune'] })).state).toBe('test_passed');
  expect((await call('advance', { node: 'one' })).gate).toMatchObject({
    marks: ['cost'],
    card: { risk: expect.stringContaining('a fortune') },
  });
});

test('a design needs a preview to look at, and until the look is confirmed a builder only studies', async () => {
  const { turn, refused, decide, filesOf, writing, folder, read } = await teamOffice('lead,design,dev,test');
  const node = { ...newNode, marks: ['interface'] };
  const viewable = writing(
    await filesOf('design', 'one', { files: { 'design/a.html': '<p>' }, Preview: '`design/a.html`' }),
  );
  const designed = await turn(
    'design',
    'one',
    { files: { 'design/a.md': '+--+' }, Preview: 'design/a.md' },
    node,
    viewable,
  );
  expect(read((await folder.department('design')).paths.inbox)).toContain('Text does not count');
  expect(designed.gate).toMatchObject({ topic: 'design', card: { preview: 'design/a.html' } });
  expect((await refused('dispatch', { node: 'one', department: 'dev', purpose: 'design' })).code).toBe(
    'invalid_argument',
  );
  expect((await turn('dev', 'one', {}, { purpose: 'feasibility' })).state).toBe('awaiting_design');
  expect((await turn('dev', 'two', { files: { 'app.js': 'x' } }, { ...node, purpose: 'feasibility' })).breach).toEqual([
    'app.js',
  ]);

  await decide('approve', 'one');
  await turn('dev', 'one', { Departures: 'none' });
  const low = await turn('test', 'one', { ...passing, 'Preview compared': 'Alike' }, {}, '[[say It is fine.]]');
  expect(low.gate).toMatchObject({ topic: 'doubt', card: { risk: expect.stringContaining('lower layers alone') } });
});

test("what a department or the lead puts to the person stops the node, and the host's own dialog can pass it", async () => {
  ownSupervisor();
  const { turn, call, refused, anotherBoss, project } = await teamOffice();
  expect((await turn('do', 'one', { front: { decision: 'dependency' } }, newNode)).gate.topic).toBe('dependency');
  expect((await refused('dispatch', { node: 'one', department: 'review' })).code).toBe('user_approval_required');
  await turn('do', 'two', {}, newNode);
  expect(await call('advance', { node: 'two', card: true, brief: 'Half way.' })).toMatchObject({
    node: { card: { result: 'Half way.' } },
  });

  const lead = await anotherBoss({ capabilities: { elicitation: {} } });
  const forms = [];
  lead.client.setRequestHandler(
    ElicitRequestSchema,
    ({ params }) => (forms.push(params.message), { action: 'accept', content: { decision: 'approve' } }),
  );
  await lead.call('team', { action: 'advance', cwd: project, node: 'two', gate: 'scope', brief: 'Drop the avatar?' });
  expect((await lead.call('wait')).team).toMatchObject([{ kind: 'gate' }, { kind: 'approved', node: 'two' }]);
  expect(forms).toEqual([expect.stringContaining('Drop the avatar?')]);
});

test('with changes that belong to no node a release commits nothing, until they are gone', async () => {
  const { turn, call, decide, git, write, project } = await teamOffice();
  await turn('do', 'one', { files: { 'a.txt': 'x' } }, newNode);
  await turn('review', 'one', passing);
  write('mine.txt', 'x');
  expect((await call('advance', { node: 'one' })).gate.card.risk).toContain('mine.txt');
  expect(await decide('approve')).toContain('belong to no node');
  expect(git('log', '-1', '--format=%s')).toBe('Team');
  rmSync(join(project, 'mine.txt'));
  await decide('approve', 'one');
  expect(git('status', '--porcelain')).toBe('');
});

test('staff starts nothing, and a question and its answer go from inbox to inbox', async () => {
  const { call, boss, next, folder, read, git } = await teamOffice();
  const { started } = await call('staff');
  for (const task of started)
    expect(await boss.result(task)).toMatchObject({ status: 'succeeded', files_changed: expect.any(Array) });
  await expect.poll(async () => (await folder.departments()).filter(({ sessionId }) => sessionId).length).toBe(2);
  expect(git('status', '--porcelain')).toBe(` M ${folder.paths.table}`);

  next('[[say In UTC.]]');
  await boss.result((await call('ask', { department: 'do', from: 'review', brief: 'Which time zone?' })).started[0]);
  const inbox = async (id) => read((await folder.department(id)).paths.inbox);
  expect(await inbox('do')).toContain('Which time zone?');
  await expect.poll(() => inbox('review')).toContain('In UTC.');
});

test.each(['en', 'zh'])(
  'in manual mode (%s) no seat opens: the person gets a line to paste, and the files do the rest',
  async (language) => {
    ownSupervisor();
    const { call, write, filesOf, boss, script, decide, git } = await teamOffice('lead,do,review', {
      session_mode: 'manual',
      language,
    });
    for (const [department, report] of [
      ['do', { files: { 'a.txt': 'x' } }],
      ['review', passing],
    ]) {
      const { paste, node } = await call('dispatch', { ...newNode, node: 'one', title: 'Greet', department });
      expect([paste[0].department, node.turn.status]).toEqual([department, 'manual']);
      expect((await script(['team', 'onboard', '--dept', department])).stdout).toContain('Greet');
      for (const [path, text] of Object.entries(await filesOf(department, 'one', report))) write(path, text);
      await call('advance', { node: 'one' });
    }
    await call('advance', { node: 'one' });
    await decide('approve');
    expect(git('status', '--porcelain')).toBe('');
    expect((await boss.call('list')).invocations).toEqual([]);
  },
);

test('when a wake-up fails, nothing says that a seat was opened', async () => {
  const { call } = await teamOffice('lead,do,review', { providers: { do: 'devin' } });
  expect(await call('dispatch', { ...newNode, node: 'one', department: 'do' })).toMatchObject({
    node: { turn: { status: 'manual' } },
    paste: [{ line: expect.stringContaining('New task: one'), cause: expect.stringContaining('devin cannot start') }],
  });
});

test('a clone without the database reopens its gates, whatever the board says', async () => {
  const { turn, decide, folder, read, project } = await teamOffice();
  await turn('do', 'one', runnable, { ...newNode, marks: ['runnable'] });
  await decide('approve');
  expect(read(folder.paths.board)).toContain('experience_passed');
  const { boss } = await office();
  const request = { cwd: project, node: 'one', failure_paths: ['x'] };
  expect((await boss.refusal('team', { ...request, action: 'dispatch', department: 'review' })).message).toContain(
    'has not tried',
  );
  expect((await boss.call('team', { ...request, action: 'advance' })).gate.topic).toBe('experience');
});

test('a proposed team is written only when the person agrees', async () => {
  const { boss, project, person } = await office();
  const proposal = { action: 'propose', cwd: project, roles: ['lead', 'do', 'review'], brief: 'A small job.' };
  expect((await boss.refusal('team', proposal)).message).toContain('session_mode');
  expect((await boss.refusal('team', { ...proposal, session_mode: 'auto', roles: ['lead', 'do'] })).message).toMatch(
    /audit/,
  );
  const { gate } = await boss.call('team', { ...proposal, session_mode: 'auto' });
  expect(existsSync(join(project, 'docs'))).toBe(false);
  await boss.call('wait');
  const waiting = boss.call('wait');
  await person(['team', 'approve', gate.gate_id]).exited;
  expect((await waiting).team).toMatchObject([{ kind: 'approved' }]);
  expect((await boss.call('team', { action: 'board', cwd: project })).board.departments).toHaveLength(3);
});
