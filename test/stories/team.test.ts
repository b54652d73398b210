import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnMcpServers } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { failing, newNode, passing, runnable, teamOffice } from '../support/team.ts';

spawnMcpServers();

test('a team of real CLIs takes a feature from brief to commit, through every gate and a crash', async () => {
  const providers = { product: 'grok', design: 'claude', dev: 'codex', test: 'claude' };
  const team = await teamOffice('lead,product,design,dev,test', { providers });
  const { boss, model, root, project, call, refused, decide, settled, git, read, write, folder, script } = team;
  const node = 'greeting';

  /** The model has its CLI run one approved command, which copies that turn's files in. */
  async function turn(department, reports, more = {}, action = 'dispatch') {
    const sets = await Promise.all(reports.map((report) => team.filesOf(department, more.node ?? node, report)));
    model.scriptFor = (prompt) => {
      if (prompt.includes('a blind review')) return '[[say P3 The name could be trimmed.\nVerdict: pass]]';
      const staged = join(root, `turn-${model.requests.length}`);
      for (const [path, text] of Object.entries(sets[prompt.includes('correct your report') ? 1 : 0])) {
        mkdirSync(dirname(join(staged, path)), { recursive: true });
        writeFileSync(join(staged, path), text);
      }
      writeFileSync(join(root, 'turn.sh'), `cp -R ${staged}/. ${project}`);
      return `[[run sh ${root}/turn.sh]] ${more.then ?? '[[say Done.]]'}`;
    };
    await call(action, { node, department, ...more, then: undefined });
    return more.then ? undefined : settled(more.node ?? node);
  }
  const built = (text, more) => ({ files: { 'src/app.js': text, ...more }, ...runnable, Departures: 'none' });
  const seen = { 'Layers verified': 'engine, interface', 'Preview compared': 'Alike' };

  await turn('product', [{ files: { 'docs/spec.md': '# Greeting\n' } }], {
    ...newNode,
    title: 'Greet by name',
    marks: ['interface', 'runnable'],
  });
  await turn('product', [{ files: { 'docs/mvp.md': '# Later\n' } }], { ...newNode, node: 'later' });
  expect((await refused('dispatch', { node, department: 'dev' })).message).toContain('has not confirmed its look');

  const design = { files: { 'design/greeting.html': '<h1>Hello</h1>' }, Preview: 'design/greeting.html' };
  expect((await turn('design', [{ ...design, front: { status: 'partial' } }, design])).state).toBe('awaiting_design');
  expect(read((await folder.department('design')).paths.inbox)).toContain('Is it finished?');
  expect((await refused('dispatch', { node, department: 'dev' })).code).toBe('user_approval_required');
  await decide('approve', node);

  // The supervisor dies when dev has written its files, one of them outside its limits, and not yet ended its turn.
  await turn('dev', [built('helo', { 'design/notes.txt': 'Mine.' })], { then: '[[sleep 80000]]' });
  await expect.poll(() => git('status', '--porcelain', '-uall')).toMatch(/dev\/reports[^]*src\/app\.js/);
  const pid = await team.supervisorPid();
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  expect(await settled(node)).toMatchObject({ state: 'held', breach: ['design/notes.txt'] });
  expect((await call('advance', { node, brief: 'A harmless note.' })).gate).toMatchObject({
    topic: 'experience',
    card: { experience: { start_command: 'node src/app.js' } },
  });
  expect((await refused('dispatch', { node, department: 'test' })).code).toBe('user_approval_required');
  await decide('approve', node);

  expect((await turn('test', [{ ...failing, ...seen }])).state).toBe('test_failed');
  expect((await turn('dev', [built('hello')], { brief: 'Mend the typo.' }, 'advance')).state).toBe(
    'awaiting_experience',
  );
  await decide('approve', node);
  const passed = await turn('test', [{ ...passing, ...seen }]);
  expect(passed.news.map(({ text }) => text).join()).toMatch(
    /crosses from engine to interface[^]*blind review has 1 finding/,
  );
  const blind = model.requests
    .map(({ body }) => JSON.stringify(body ?? ''))
    .findLast((body) => body.includes('a blind review of'));
  expect(blind).not.toMatch(/onboarding\.md|Mend the typo/);

  const { gate } = await call('advance', { node });
  const tries = [
    refused('advance', { node }),
    refused('release', { node }),
    refused('advance', { node, approve: true }),
    refused('dispatch', { node, department: 'dev', marks: [] }),
    boss.refusal('answer_prompt', { invocation_id: gate.gate_id, prompt_id: gate.gate_id, decision: 'allow' }),
  ];
  expect((await Promise.all(tries)).map(({ code }) => code)).toEqual([
    'user_approval_required',
    'invalid_argument',
    'invalid_argument',
    'user_approval_required',
    'not_found',
  ]);
  expect((await script(['team', 'approve', node])).stderr).toContain('user_approval_required');
  write(folder.paths.board, read(folder.paths.board).replace('next_node', 'released'));
  await script(['stop']);
  expect((await call('board', { node })).node.state).toBe('next_node');
  expect(git('log', '-1', '--format=%s')).toBe('Team');

  await decide('approve', node);
  const committed = git('show', '--format=', '--name-only').split('\n');
  expect(committed.filter((path) => !path.startsWith('docs/collaboration/'))).toEqual([
    'design/greeting.html',
    'design/notes.txt',
    'docs/progress.md',
    'docs/spec.md',
    'src/app.js',
  ]);
  expect(git('status', '--porcelain')).toBe('?? docs/mvp.md');
});
