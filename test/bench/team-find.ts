import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyChange } from '../../src/features/teams/files/changes.ts';
import { runCommand } from '../support/command.ts';
import { openSandbox } from '../support/sandbox.ts';
import { interleaved } from './measure.ts';

const body = '## Verification\n\nThe form was sent with and without a password.\n\n'.repeat(30);

/** The whole command, over reports of 2 KB of which a tenth match. */
export async function* teamFind() {
  const { root, env, close } = await openSandbox();
  async function findAmong(count: number) {
    const cwd = join(root, String(count));
    mkdirSync(cwd);
    await applyChange(cwd, { change: 'init', roles: ['lead', 'do', 'review'], session_mode: 'manual', language: 'en' });
    const reports = join(cwd, 'docs/collaboration/departments/review/reports');
    mkdirSync(reports);
    for (let index = 0; index < count; index++) {
      const front = `type: audit_report\ndepartment: review\ntarget: form ${index}\nstatus: ${index % 10 ? 'done' : 'blocked'}\ndate: 2026-01-31\nrelated_task: node-${index}\ndecision: none\ntags: [login, form]\nsummary: The form was checked.`;
      writeFileSync(join(reports, `${index}.md`), `---\n${front}\n---\n\n${body}`);
    }
    return async () => {
      const { stdout } = await runCommand(['team', 'find', '--status', 'blocked', '--json'], { env, cwd });
      assert.equal(JSON.parse(stdout).length, count / 10);
    };
  }
  try {
    const sides = { ours: await findAmong(10_000), baseline: await findAmong(1000) };
    yield await interleaved('`team find` over 10,000 reports / over 1,000', 11, sides);
  } finally {
    await close();
  }
}
