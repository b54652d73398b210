import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit } from '../git/worktree-pair.ts';
import { landingOffice } from './landing-office.ts';

const onMain = (state) => `[ "$1" = ${state} ] && grep -q refs/heads/main`;

test.each([
  ['the set-up', false, (gate, { setProject }) => setProject({ check: 'true', worktree: { setup: gate } })],
  ['a commit hook', false, (gate, { hook }) => hook('pre-commit', gate)],
  ['the check', false, (gate, { setProject }) => setProject({ check: gate })],
  [
    'the locking of the branch',
    false,
    (gate, { hook }) => hook('reference-transaction', `${onMain('prepared')} && ${gate}; :`),
  ],
  [
    "the writing of the person's files",
    false,
    (gate, { sh }) => sh(`git config filter.slow.smudge "test -d .git && ${gate}; cat"`),
  ],
  [
    'the moment after the branch has moved',
    true,
    (gate, { hook }) => hook('reference-transaction', `${onMain('committed')} && ${gate}; :`),
  ],
  ['the post-merge hook', true, (gate, { hook }) => hook('post-merge', gate)],
])('a crash in %s is reported truly, and the work lands once', async (_, hasLanded, stopThere) => {
  const office = await landingOffice();
  const { boss, sh, project, inWorktree, act, land, gate, killSupervisor, listed } = office;
  await sh(commit('.gitattributes', '"b filter=slow"'));
  const task = await inWorktree('touch a; echo b >b');
  const { line, reached, open } = gate();
  await stopThere(line, office);
  const started = await act(task, 'land');
  await reached();
  await killSupervisor();

  const result = await boss.result(started);
  open();
  await expect.poll(() => existsSync(join(project, '.git/refs/heads/main.lock'))).toBe(false);
  expect([result.status, result.landed?.commit]).toEqual(
    hasLanded ? ['succeeded', await sh('git rev-parse main')] : ['interrupted', undefined],
  );
  expect(await sh('ls | xargs; git status --porcelain')).toBe(hasLanded ? 'README.md a b' : 'README.md');
  expect(await sh('git worktree list')).not.toContain('landing');

  expect((await land(task)).status).toBe('succeeded');
  expect(await sh('git log --format=%s; git status --porcelain')).toBe('The work\n.gitattributes\nStart');
  expect(await listed()).toMatchObject([{ state: 'clean' }]);
});

test('a crash while the seat fixes its work ends the landing', async () => {
  const cues = [
    { when: 'did not land', play: '[[ask How?]]' },
    { when: 'Edit it', play: '[[run touch a]]' },
  ];
  const { boss, act, killSupervisor } = await landingOffice({ cues });
  const started = await act(await boss.run('Edit it', { worktree: true }), 'land', { attempts: 2, check: 'false' });
  await boss.prompt(started);
  await killSupervisor();
  expect(await boss.result(started)).toMatchObject({ outcome: 'interrupted', error: { code: 'supervision_lost' } });
});

test('a slow checkout can be cancelled, leaves nothing, and holds up no other worktree', async () => {
  const { boss, sh, home, inWorktree, act, gate, listed } = await landingOffice();
  const { line, reached, open } = gate();
  await sh(`${commit('.gitattributes', '"README.md filter=slow"')}; git clone -q . "$HOME/other"`);
  const earlier = await inWorktree('true');
  await sh(`git config filter.slow.smudge "${line}; cat"`);
  const slow = await boss.start('x', { worktree: true });
  await reached();
  expect((await inWorktree('true', { cwd: join(home, 'other') })).status).toBe('succeeded');
  await act(earlier, 'discard');

  expect((await boss.call('cancel', { id: slow.invocation_id })).invocation.status).toBe('cancelled');
  expect([existsSync(slow.cwd), await sh('git branch')]).toEqual([false, '* main']);
  open();
  await act(slow, 'discard');
  expect(await listed()).toHaveLength(1);
});
