import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/bundle.js';
import { Client } from '../../src/client/client.ts';
import { newId } from '../../src/protocol/ids.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { plainOffice } from '../support/plain-office.ts';
import { brief, prepareFeature } from './coupon-feature.ts';

/** Prose has about four bytes to a token, and ids and JSON far fewer. */
const bytesPerToken = 3;
const check = 'npm test';
const work = { provider: 'codex', prompt: brief, worktree: true, check };
const verdict = 'End with the line "Verdict: pass" or "Verdict: fail".';

/** The fewest steps that do what the one call does. The boss reads no diff, never polls, and forwards by id. */
async function stepByStep(finish, cwd: string) {
  const built = await finish('start_agent', { ...work, cwd });
  const { path, base } = built.worktree;
  const prompt = `Review the work since ${base} against this brief: ${brief} ${verdict}`;
  const review = await finish('start_agent', { provider: 'claude', cwd: path, access: 'read', prompt });
  assert.match(review.output, /Verdict: fail$/);
  const fix = { session_id: built.session_id, prompt: 'Fix these findings.', forward: [review.message_id], check };
  assert.equal((await finish('start_agent', fix)).outcome, 'passed');
  const again = { session_id: review.session_id, access: 'read', prompt: `Look again. ${verdict}` };
  assert.match((await finish('start_agent', again)).output, /Verdict: pass$/);
  return finish('worktree', { action: 'land', invocation_id: built.invocation_id });
}

async function oneCall(finish, cwd: string) {
  const result = await finish('start_agent', { ...work, cwd, review: 'claude', attempts: 3, land: true });
  assert.deepEqual([result.attempts_used, result.review.verdict], [2, 'pass']);
  return result;
}

/** What a boss pays to land the feature. Whoever may answer a prompt allows it. */
async function costOf(way: typeof oneCall, tier: string) {
  await using office = await plainOffice({ tier });
  const { boss, project, env } = office;
  prepareFeature(office);
  const person = new Client({ home: locateHome(env), install: describeInstall(root), env, caller: { kind: 'user' } });
  const cost = { calls: 0, prompts: 0, tokens: 0 };

  async function call(tool: string, input: object) {
    const { isError, content, structuredContent } = await boss.raw(tool, input);
    assert.ok(!isError, content[0].text);
    if (process.env.BENCH_REPLIES) console.error(way.name, tier, tool, content[0].text);
    cost.calls++;
    cost.tokens += Buffer.byteLength(content[0].text) / bytesPerToken;
    return structuredContent;
  }

  async function finish(tool: string, input: object) {
    await call(tool, input);
    for (;;) {
      const { updates } = await call('wait', {});
      const result = updates.find(({ reason }) => reason === 'finished');
      if (result) return result;
      for (const { invocation_id, prompts = [] } of updates) {
        for (const { prompt_id, answerable } of prompts) {
          cost.prompts++;
          if (answerable) await call('answer_prompt', { invocation_id, prompt_id, decision: 'allow' });
          else await person.request('answer', { prompt_id, request_id: newId(), decision: 'allow' });
        }
      }
    }
  }

  const { outcome, landed } = await way(finish, project).finally(() => person.close());
  assert.deepEqual([outcome, landed?.branch], ['passed', 'main']);
  assert.match(readFileSync(join(project, 'src/coupon.js'), 'utf8'), /Math\.max/);
  return cost;
}

/** Build, check, a failed review, a fix, a second review and a landing: in one call, beside a boss that drives each step. */
export async function* feature() {
  for (const tier of ['sandbox', 'auto']) {
    const [baseline, ours] = [await costOf(stepByStep, tier), await costOf(oneCall, tier)];
    // Each prompt costs calls of its own, so where there are prompts the one call has only to cost no more.
    const most = tier === 'sandbox' ? { calls: 2, prompts: 0, tokens: 1500 } : baseline;
    for (const [key, what] of Object.entries({ calls: 'tool calls', prompts: 'prompts', tokens: 'result tokens' })) {
      const name = `a feature in \`${tier}\`, one call / step by step: ${what}`;
      yield { name, ours: ours[key], baseline: baseline[key], unit: '', target: most[key] / (baseline[key] || 1) };
    }
  }
}
