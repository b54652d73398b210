import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { office } from '../fast/support/office.ts';

// It uses the fake machine and clock, but starts too many supervisors to be a fast test.
test('after a crash at any write, a chain finishes, repeats no finished step and lands once', async () => {
  let write = 0;
  for (let hasCrashed = true; hasCrashed;) {
    const { script, agents, steps, crashAtWrite, useGit, project, close } = await office({ keep_going: true });
    useGit();
    const crash = crashAtWrite(++write);
    const twice = <Result>(request: () => Promise<Result>) => request().catch(request);
    const terms = { worktree: true, check: 'make', review: 'bob', land: true };
    const first = await twice(() => script.start('Build it', { request_id: 'first', ...terms }));
    const second = await twice(() =>
      script.start('Tell', { request_id: 'second', provider: 'cat', after: [first.invocation_id] }),
    );
    /** The providers whose answer the store is known to have: it committed again after the turn had ended. */
    const finished: string[] = [];
    for (;;) {
      await twice(() => script.request('watch'));
      const [turn, check] = [agents.working[0], steps.find(({ child }) => child.isAlive())];
      if (!turn && !check) break;
      if (check) await check.end();
      if (!turn) continue;
      const { provider } = turn.agent;
      expect(finished).not.toContain(provider);
      if (provider === 'ann') turn.write('built.txt');
      const hadCrashed = crash.hasHappened();
      await turn.end(provider === 'bob' ? 'Verdict: pass' : `By ${provider}`);
      if (hadCrashed === crash.hasHappened()) finished.push(provider);
    }
    hasCrashed = crash.hasHappened();
    crash.callOff();
    expect([write, await script.result(first), await script.result(second)]).toMatchObject([
      write,
      { outcome: 'passed', output: 'By ann', attempts_used: 1, landed: { branch: 'main' } },
      { outcome: 'unchecked', output: 'By cat' },
    ]);
    expect(execFileSync('git', ['rev-list', '--count', '--first-parent', 'main'], { cwd: project }).toString()).toBe(
      '2\n',
    );
    await close();
  }
  expect(write).toBeGreaterThan(20);
}, 900_000);
