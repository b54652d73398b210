import { chmodSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Checkout } from '../../src/features/teams/checkout.ts';
import { TeamFolder } from '../../src/features/teams/files/team-folder.ts';
import { Repository } from '../../src/git/repository.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { office } from '../support/office.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';
import { newNode, passing, teamOffice } from '../support/team.ts';

shareSupervisor();

/** Takes a node as far as its release gate, and returns the gate's card. */
async function advised({ turn, call }, node, files) {
  await turn('do', node, { files }, newNode);
  await turn('review', node, passing);
  return (await call('advance', { node })).gate.card;
}

const committed = ({ git }) =>
  git('show', '--format=', '--name-only')
    .split('\n')
    .filter((name) => !name.startsWith('docs/collaboration/'));

function hook({ write, project }, path, script) {
  write(path, `#!/bin/sh\n${script}\n`);
  chmodSync(join(project, path), 0o755);
}

test("a stray file stops the commit, until the person commits the node's files alone", async () => {
  const team = await teamOffice();
  const { write, decide, git, read } = team;
  write('.DS_Store', 'x');
  write('docs/collaboration/.DS_Store', 'x');
  expect((await advised(team, 'one', { 'a.txt': 'x' })).risk).toMatch(/\.DS_Store[^]*approve one --alone/);
  expect(await decide('approve')).toContain('approve one --alone');
  expect(read('docs/progress.md')).toContain('- Released, not yet committed: `one`');
  expect(await decide('approve', 'one', '--alone')).toMatch(/Committed as[^]*Left out.*\.DS_Store/);
  expect(committed(team)).toEqual(['a.txt', 'docs/progress.md']);
  expect(git('show', 'HEAD:docs/progress.md')).toContain('- Released: `one`');
  expect(git('status', '--porcelain')).toBe('?? .DS_Store\n?? docs/collaboration/.DS_Store');
});

test('a long release card still has its files, their number, and the breach that the lead accepted', async () => {
  const { turn, call, script } = await teamOffice('lead,research,review');
  const names = Array.from({ length: 30 }, (_, index) => `research/a-rather-long-name-of-a-source-${index}.md`);
  const files = Object.fromEntries([...names, 'README.md'].map((name) => [name, 'x']));
  await turn('research', 'one', { files }, newNode);
  await call('advance', { node: 'one', brief: 'The index belongs there.' });
  const Findings = Array.from({ length: 12 }, (_, index) => `P3 Remark ${index} is about a matter of taste only`);
  await turn('review', 'one', { ...passing, Findings });
  const { card } = (await call('advance', { node: 'one' })).gate;
  expect(card.files).toEqual(expect.arrayContaining([...names, 'README.md']));
  expect(card.next_step).toContain('31 files');
  expect(card.risk).toMatch(/research wrote outside its limits.*README\.md[^]*The index belongs there\.[^]*Remark 6/);
  expect((await script(['team', 'status'])).stdout).toContain(names[17]);
});

test("the commit runs the person's hooks, and one that refuses changes nothing", async () => {
  const team = await teamOffice();
  const { decide, git, script } = team;
  await advised(team, 'one', { 'a.js': 'x', 'README.md': 'New' });
  const staged = "git diff --cached --name-only -- '*.js'";
  hook(team, '.git/hooks/pre-commit', `echo "Lint fails in $(${staged})"; exit 1`);
  expect(await decide('approve')).toMatch(/hook stopped the commit[^]*Lint fails in a\.js[^]*team approve one/);
  expect(git('log', '-1', '--format=%s')).toBe('Team');
  expect(git('status', '--porcelain', 'a.js', 'README.md')).toBe(' M README.md\n?? a.js');
  expect((await script(['team', 'status'])).stdout).toContain('Lint fails in a.js');

  hook(team, '.git/hooks/pre-commit', 'echo formatted >a.js; git add a.js');
  await decide('approve', 'one');
  expect([git('show', 'HEAD:a.js'), git('status', '--porcelain')]).toEqual(['formatted', '']);
});

test("a hook cannot add another node's files to the commit", async () => {
  const team = await teamOffice();
  await team.turn('do', 'other', { files: { 'other.txt': 'x' } }, newNode);
  await advised(team, 'one', { 'a.js': 'x' });
  hook(team, '.git/hooks/pre-commit', 'git add -A');
  expect(await team.decide('approve')).toContain('other.txt');
  expect(team.git('log', '-1', '--format=%s')).toBe('Team');
  expect(team.git('diff', '--cached', '--name-only')).toBe('');
});

test('a hook that a department changed runs only after the person has been told to read it', async () => {
  const team = await teamOffice();
  const { git, decide, root, turn, call, next, settled, writing, filesOf } = team;
  hook(team, '.githooks/pre-commit', 'true');
  git('add', '.');
  git('commit', '-qm', 'Hooks');
  git('config', 'core.hooksPath', '.githooks');
  const ran = join(root, 'ran');
  writeFileSync(join(root, 'turn.sh'), `echo 'touch ${ran}' >>.githooks/pre-commit`);
  next(`[[run sh ${root}/turn.sh]]${writing(await filesOf('do', 'one'))}`);
  await call('dispatch', { department: 'do', node: 'one', ...newNode });
  await settled('one');
  await turn('review', 'one', passing);
  expect((await call('advance', { node: 'one' })).gate.card.risk).toContain('.githooks/pre-commit');
  expect(await decide('approve')).toMatch(/\.githooks\/pre-commit[^]*Read the hooks/);
  expect([existsSync(ran), git('log', '-1', '--format=%s')]).toEqual([false, 'Hooks']);
  await decide('approve', 'one');
  expect([existsSync(ran), git('status', '--porcelain')]).toEqual([true, '']);
});

test('what a hook formats is not laid to a department that is at work meanwhile', async () => {
  const team = await teamOffice('lead,do,research,review');
  const { next, call, decide, project } = team;
  await advised(team, 'one', { 'a.js': 'x' });
  next('[[write research/half.md x]][[hang]]');
  await call('dispatch', { department: 'research', node: 'two', ...newNode });
  await expect.poll(() => existsSync(join(project, 'research/half.md')), { timeout: 20_000 }).toBe(true);
  hook(team, '.git/hooks/pre-commit', 'echo formatted >a.js; git add a.js');
  expect(await decide('approve')).toContain('Committed as');
  const dropped = await decide('drop', 'two');
  expect(dropped).toContain('research/half.md');
  expect(dropped).not.toContain('a.js');
});

test('a team below the top of a repository makes its first commit, and stashes by its own paths', async () => {
  const { root, env } = await office();
  const [top, folder] = [join(root, 'fresh'), join(root, 'fresh/app')];
  mkdirSync(folder, { recursive: true });
  const repository = new Repository(new LocalMachine({ homeId: 'test' }), folder, env);
  await repository.run(['init', '--quiet', top]);
  for (const name of ['a.js', 'b.js', 'staged.js', '../above.js']) writeFileSync(join(folder, name), 'x');
  await repository.run(['add', 'staged.js']);
  const checkout = (await Checkout.of(repository))!;
  await checkout.commit(['a.js', '../above.js'], 'First');
  expect(await repository.status()).toEqual(['A  app/staged.js', '?? app/b.js']);
  await repository.run(['rm', '--quiet', 'a.js']);
  await checkout.stash(['a.js', 'b.js'], 'Dropped');
  expect(await repository.status()).toEqual(['A  app/staged.js']);
});

/** A project with no docs, whose team `setUp` writes and nobody commits. */
async function uncommittedTeam(setUp) {
  const team = await teamOffice();
  team.git('reset', '-q', '--hard', 'HEAD~');
  rmSync(join(team.project, 'docs'), { recursive: true, force: true });
  await setUp(team);
  const folder = await TeamFolder.open(team.project);
  for (const id of ['do', 'review']) await folder.setCells(id, { provider: 'scripted' });
  return team;
}
const initFlags = ['--session-mode', 'auto', '--allow-without-foundation', '--create-minimal-foundation'];

test.each(
  Object.entries({
    async propose({ call, decide }) {
      await call('propose', { roles: ['lead', 'do', 'review'], session_mode: 'auto', brief: 'A small job.' });
      await decide('approve');
    },
    init: ({ script }) => script(['team', 'init', ...initFlags]),
  }),
)('the first release after %s commits what seatmux wrote', async (_, setUp) => {
  const team = await uncommittedTeam(setUp);
  const card = await advised(team, 'one', { 'a.txt': 'x' });
  expect([card.files, card.risk]).toEqual([['a.txt', 'docs/agent-guide.md', 'docs/overview.md'], undefined]);
  await team.decide('approve');
  expect(team.git('status', '--porcelain')).toBe('');
});

test("a page that also has the person's uncommitted words is not taken for seatmux's", async () => {
  const team = await uncommittedTeam(async ({ write, read, script }) => {
    write('docs/agent-guide.md', '# Mine, from before\n');
    await script(['team', 'init', ...initFlags]);
    write('docs/overview.md', `${read('docs/overview.md')}Mine, from after.\n`);
  });
  expect((await advised(team, 'one', { 'a.txt': 'x' })).risk).toMatch(/no node.*agent-guide\.md, docs\/overview\.md/);
});

test('a Chinese team is shown and decided on in Chinese', async () => {
  const team = await teamOffice('lead,do,review', { language: 'zh' });
  await advised(team, 'one', { 'a.txt': 'x' });
  const { stdout } = await team.script(['team', 'status']);
  expect(stdout).toMatch(/部门[^]*执行层[^]*可进入下一节点[^]*确认放行[^]*文件：\n +│ a\.txt[^]*下一步/);
  expect(stdout).not.toMatch(/Gate|Marks|STATE|execution|Result|none/);
  expect(await team.decide('approve')).toMatch(/已批准。[^]*用户已确认放行/);
  expect(team.git('show', 'HEAD:docs/progress.md')).toContain('- 已放行：`one`');
});

test('work inside a submodule is not called committed, and the release goes through once it is', async () => {
  const team = await teamOffice();
  const { git, decide, root } = team;
  const [lib, source] = [['-C', 'lib'], join(root, 'lib')];
  git('clone', '-q', '.', source);
  git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', source, 'lib');
  git('commit', '-qm', 'Add lib');
  expect((await advised(team, 'one', { 'lib/README.md': 'New.' })).risk).toMatch(/submodule.*lib/);
  expect(await decide('approve')).toMatch(/submodule.*lib/);
  expect(git('log', '-1', '--format=%s')).toBe('Add lib');
  git(...lib, 'commit', '-qam', 'Mine');
  await decide('approve', 'one');
  expect([committed(team), git('status', '--porcelain')]).toEqual([['docs/progress.md', 'lib'], '']);
});

test('a node whose commit a hook refused can go back to its producer, and a committed one cannot', async () => {
  const team = await teamOffice();
  const { decide, call, refused, read, folder } = team;
  hook(team, '.git/hooks/pre-commit', 'grep -q good a.txt || { echo "a.txt is bad"; exit 1; }');
  await advised(team, 'one', { 'a.txt': 'bad' });
  await decide('approve');
  expect((await call('board', { node: 'one' })).next).toContain('not committed');
  await advised(team, 'one', { 'a.txt': 'good' });
  expect(read((await folder.department('do')).paths.inbox)).toContain('a.txt is bad');
  expect(await decide('approve')).toContain('Committed as');
  expect((await refused('dispatch', { node: 'one', department: 'do' })).code).toBe('node_not_ready');
});
