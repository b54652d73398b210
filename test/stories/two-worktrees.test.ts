import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { office, spawnMcpServers } from '../support/office.ts';

spawnMcpServers();

test('Claude and Codex build one change side by side, Grok reviews, and the better one is mended and landed', async () => {
  const opened = await office();
  const { boss, configure, model, project } = opened;
  const sh = shellOf(opened);
  const check = 'sh sum.sh 2 3 | grep -x 5';
  configure({ projects: { [project]: { allow: [check] } } });
  /** The last request of the conversation that holds this text. */
  const sentWith = (text) =>
    model.requests.map(({ body }) => JSON.stringify(body ?? {})).findLast((body) => body.includes(text));

  const build = (provider, line) =>
    boss.run(`Add sum.sh, the ${provider} way. [[write sum.sh ${line}]] [[say Built.]]`, {
      provider,
      worktree: true,
      check,
    });
  const [claude, codex] = await Promise.all([build('claude', 'expr $1 - $2'), build('codex', 'expr $1 + $2')]);
  const built = { status: 'succeeded', files_changed: ['sum.sh'] };
  expect(claude).toMatchObject({ ...built, check: { exit_code: 1 }, warnings: ['The check failed with exit code 1.'] });
  expect(codex).toMatchObject({ ...built, check: { exit_code: 0, output: '5\n' } });
  expect(await sh('git status --porcelain')).toBe('');
  for (const [own, other] of [
    [claude, codex],
    [codex, claude],
  ]) {
    expect(sentWith(`the ${own.provider} way`)).toContain(own.worktree.path);
    expect(sentWith(`the ${own.provider} way`)).not.toContain(other.worktree.path);
    expect(sentWith(`the ${own.provider} way`)).not.toContain(`the ${other.provider} way`);
  }

  const act = ({ invocation_id }, action, force?) => boss.call('worktree', { action, invocation_id, force });
  const diffs = [(await act(claude, 'diff')).diff, (await act(codex, 'diff')).diff];
  const finding = 'The second is right, and lacks a usage note.';
  const review = await boss.run(`Compare these.\n${diffs.join('\n')}[[say ${finding}]]`, {
    provider: 'grok',
    cwd: codex.cwd,
    access: 'read',
  });
  expect(review).toMatchObject({ status: 'succeeded', output: finding, read_only: 'enforced', files_changed: [] });
  expect(sentWith('Compare these.')).toMatch(/\+expr \$1 - \$2.*\+expr \$1 \+ \$2/);
  expect(sentWith('Compare these.')).toMatch(/read-only/i);
  const { tools } = JSON.parse(sentWith('Compare these.'));
  expect(tools.map((tool) => tool.function.name).sort()).toEqual([
    'grep',
    'list_dir',
    'read_file',
    'run_terminal_command',
  ]);

  const mended = await boss.run('Act on the review. [[write USAGE sum.sh A B]]', {
    session_id: codex.session_id,
    forward: [review.message_id],
    check,
  });
  expect(mended).toMatchObject({ worktree: codex.worktree, files_changed: ['USAGE'], check: { exit_code: 0 } });
  const followUp = sentWith('Act on the review.');
  expect(followUp).toContain('the codex way');
  expect(followUp).toContain(`grok, task ${review.invocation_id}`);
  expect(followUp.split(finding)).toHaveLength(2);
  expect(sentWith('the claude way')).not.toContain(finding);

  const landing = await boss.result(await act(mended, 'land'));
  expect(landing).toMatchObject({
    outcome: 'passed',
    landed: { branch: 'main', commit: await sh('git rev-parse main') },
    files_changed: ['USAGE', 'sum.sh'],
  });
  expect(await sh('sh sum.sh 20 22; cat USAGE; git status --porcelain')).toBe('42\nsum.sh A B');
  await expect(act(claude, 'discard')).rejects.toThrow('unmerged_work');
  await act(claude, 'discard', true);
  expect(existsSync(claude.cwd)).toBe(false);
  expect((await boss.call('worktree', { action: 'list' })).worktrees).toMatchObject([
    { path: codex.cwd, state: 'clean' },
  ]);
});
