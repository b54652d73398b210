import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { office, spawnMcpServers } from '../support/office.ts';

spawnMcpServers();

test('each reply leads a boss on: through a conflict, an update and a failed check to a landing', async () => {
  const opened = await office({ providers: { scripted: { tier: 'full' } } });
  const { boss } = opened;
  const { invocation_id, session_id } = await boss.run('[[run echo seat >>README.md]]', { worktree: true });
  await shellOf(opened)('echo mine >>README.md; git commit -qam Mine');
  const act = (action, more = {}) => boss.call('worktree', { action, invocation_id, ...more });
  async function land(check) {
    const started = await act('land', { check });
    expect(started.next).toContain('call wait');
    await boss.result(started);
    return (await boss.call('wait', { ids: [started.invocation_id] })).next;
  }

  expect(await land('true')).toMatch(/had conflicts: land with attempts 2.*update/);
  expect(await act('update')).toMatchObject({ conflicts: ['README.md'], next: expect.stringContaining('follow-up') });
  await boss.run('[[run echo both >README.md; git commit -qam Both]]', { session_id });
  expect(await land('false')).toContain('failed its check');
  expect(await land('true')).toBe('Work has landed. Check the work. A worktree stays until you discard it.');
  expect(await land('true')).toContain('nothing to land');
  expect((await act('discard')).next).toContain('new worktree');
});
