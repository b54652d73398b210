import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { landingOffice } from '../landing/landing-office.ts';

/** Real CLIs. `play` says what their model does with a brief. */
async function overnight(play: (prompt: string) => string) {
  const opened = await landingOffice({ tier: 'auto' });
  opened.setProject({ rules: { allow: ['test *'] } }, { tier: 'auto' });
  opened.model.scriptFor = play;
  return opened;
}

const isResumed = (prompt: string) => prompt.includes('Your last turn was cut short');
const limited = '[[fail 429 limit reached, resets in 2 seconds]]';

test('a chain of five finishes through a rate limit and a crash, with nobody there', async () => {
  const sent: string[] = [];
  const { boss, project, sh, killSupervisor, json } = await overnight((prompt) => {
    if (prompt.includes("Review another seat's work")) return '[[say Verdict: pass]]';
    const step = /Do step (\d)/.exec(prompt)![1];
    const name = `${step}${isResumed(prompt) ? ' again' : ''}`;
    if (sent.at(-1) !== name) sent.push(name);
    if (name === '2') return limited;
    if (name === '3') return '[[write half.txt x]] [[sleep 500000]]';
    return `[[write ${step}.txt x]] [[say Step ${step} is done.]]`;
  });
  const ids: string[] = [];
  for (const [index, provider] of ['codex', 'claude', 'codex', 'claude', 'codex'].entries()) {
    const terms = { worktree: true, check: `test -f ${index + 1}.txt`, review: 'claude', land: true, keep_going: true };
    const more = { provider, cwd: project, after: ids.slice(-1), ...terms };
    ids.push((await boss.start(`Do step ${index + 1}`, more)).invocation_id);
  }
  await expect.poll(() => sent, { timeout: 280_000 }).toContain('3');
  const { session_id, cwd } = await json('show', ids[2]);
  await expect.poll(() => existsSync(join(cwd, 'half.txt'))).toBe(true);
  await killSupervisor();

  // Only the boss's idle MCP server is there to start the next supervisor.
  await expect.poll(() => existsSync(join(project, '5.txt')), { timeout: 280_000 }).toBe(true);
  const results = [];
  for (const invocation_id of ids) results.push(await boss.result({ invocation_id }));
  expect(results).toMatchObject(ids.map(() => ({ outcome: 'passed', attempts_used: 1, landed: { branch: 'main' } })));
  expect(results[2]).toMatchObject({ session_id, files_changed: ['3.txt', 'half.txt'] });
  expect(sent).toEqual(['1', '2', '2 again', '3', '3 again', '4', '5']);
  expect(await sh('git rev-list --count main')).toBe('6');
}, 600_000);

test.for(['claude', 'codex'])('%s goes on in the same thread after a limit on its first request', async (provider) => {
  const { boss, project, json } = await overnight((prompt) => (isResumed(prompt) ? '[[history]]' : limited));
  const result = await boss.run('Remember this', { provider, cwd: project, keep_going: true, attempts: 1 });
  expect([result.outcome, result.warnings]).toEqual(['unchecked', undefined]);
  expect(result.output.match(/Remember this/g)).toHaveLength(2);
  expect(JSON.stringify((await json('show', result.invocation_id)).transcript)).toContain('The task continues at');
});

test('codex takes over from a claude that is logged out, in its folder', async () => {
  const { boss, project, sh } = await overnight((prompt) =>
    prompt.includes('Another seat began') ? '[[run cat half.txt]] [[result]]' : '[[write half.txt begun]] [[fail 401]]',
  );
  const result = await boss.run('Work', { provider: 'claude', cwd: project, worktree: true, fallback: ['codex'] });
  expect(result).toMatchObject({ provider: 'codex', outcome: 'unchecked', output: expect.stringContaining('begun') });
  expect(await sh('git worktree list | wc -l')).toBe('2');
});

test.for([
  ['claude', { max_cost_usd: 0.000001 }],
  ['codex', { max_tokens: 150 }],
] as const)('%s is stopped in mid-turn at %j, and its thread goes on', async ([provider, limit]) => {
  const work = '[[write a.txt x]] [[write b.txt x]] [[write c.txt x]] [[sleep 250000]]';
  const { boss, project } = await overnight((prompt) => (prompt.includes('Go on') ? '[[say Back]]' : work));
  const result = await boss.run('Work', { provider, cwd: project, ...limit });
  expect(result).toMatchObject({ status: 'cancelled', error: { code: 'limit_reached' } });
  expect(await boss.run('Go on', { session_id: result.invocation_id })).toMatchObject({
    session_id: result.session_id,
    output: 'Back',
  });
});

test('max_cost_usd is refused for codex, in any role', async () => {
  const { boss, project } = await overnight(() => '');
  for (const who of [
    { provider: 'codex' },
    { provider: 'claude', review: 'codex' },
    { provider: 'claude', fallback: ['codex'] },
  ]) {
    const refused = await boss.refusal('start_agent', { prompt: 'Work', cwd: project, max_cost_usd: 1, ...who });
    expect(refused).toMatchObject({ code: 'unsupported', next: expect.stringContaining('max_tokens') });
  }
});
