import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { ordinaryCommands, prepareOrdinaryProject } from '../support/ordinary-task.ts';
import { plainOffice } from '../support/plain-office.ts';
import { finishAnswering } from '../support/boss.ts';

const providers = ['claude', 'codex', 'grok', 'pi', 'codebuddy', 'opencode'];
/** The most prompts for each command. In `auto`, the six commands that write or run something still ask. */
const targets = { ask: 1, auto: 6 / 17, sandbox: 0 };
const brief = ordinaryCommands.map((command) => `[[run ${command}]]`).join(' ');

/** The prompts that an ordinary task raises in its own worktree, in each tier, and what the sandbox costs in time. */
export async function* prompts() {
  for (const provider of providers) {
    const times = {};
    for (const [tier, target] of Object.entries(targets)) {
      await using office = await plainOffice({ tier });
      prepareOrdinaryProject(office);
      const start = performance.now();
      const task = await office.boss.start(brief, { provider, worktree: true });
      const { result, prompts } = await finishAnswering(office.boss, task, 'allow');
      times[tier] = performance.now() - start;
      const last = execFileSync('git', ['log', '-1', '--format=%s'], { cwd: result.worktree.path, env: office.env });
      assert.equal(last.toString(), 'Fix the sum\n');
      const name = `${provider}: prompts in \`${tier}\` / commands`;
      yield { name, ours: prompts.length, baseline: ordinaryCommands.length, unit: '', target };
    }
    const name = `${provider}: that task in \`sandbox\` / in \`auto\``;
    yield { name, ours: times.sandbox, baseline: times.auto, unit: 'ms', target: 1.5 };
  }
}
