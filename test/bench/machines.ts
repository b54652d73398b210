import assert from 'node:assert/strict';
import { plainOffice } from '../support/plain-office.ts';
import { openSandbox } from '../support/sandbox.ts';
import { startSshd } from '../support/sshd.ts';
import { interleaved } from './measure.ts';

/** A new Codex seat in a git repository, behind OpenSSH on loopback and here. */
export async function* overSsh() {
  const far = await openSandbox();
  const sshd = await startSshd(far);
  try {
    await using office = await plainOffice({ machines: { big: { via: sshd.via() } } });
    const task = (place) => async () =>
      assert.equal((await office.boss.run('[[say done]]', { provider: 'codex', ...place })).output, 'done');
    yield await interleaved('codex: a task over an open ssh connection / here', 1.25, {
      ours: task({ machine: 'big', cwd: far.project }),
      baseline: task({}),
    });
  } finally {
    sshd.stop();
    await far.close();
  }
}
