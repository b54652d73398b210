import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readReview } from '../../../src/features/pipelines/verdict.ts';
import { office, refusal } from '../support/office.ts';

test('one request builds, checks, reviews, fixes and lands, and one wait receives it', async () => {
  const { boss, agents, step, useGit, project } = await office({ tier: 'full' });
  useGit();
  const feature = { worktree: true, check: 'npm test', review: 'bob', attempts: 3, land: true };
  const { invocation_id } = await boss.start('Add a greeting', feature);
  const waited = boss.wait({ wait_seconds: 600 });
  const build = agents.of('ann');
  build.write('greeting.txt', 'helo\n');
  await build.spend(100, 10, 0.1);
  await build.end('I added it.');
  await step('npm test').end(1, 'expected hello');

  expect(agents.of('ann').brief).toContain('expected hello');
  agents.of('ann').write('greeting.txt', 'hello\n');
  await agents.of('ann').spend(100, 10, 0.1);
  await agents.of('ann').end('I added it, and fixed the spelling.');
  await step('npm test').end();

  const first = agents.of('bob');
  for (const text of ['read-only', 'Add a greeting', 'fixed the spelling', '+hello'])
    expect(first.brief).toContain(text);
  expect([first.cwd, first.brief.includes('Not covered')]).toEqual([build.cwd, false]);
  await first.spend(50, 5, 0.01);
  await first.end('It lacks a full stop.\nVerdict: fail');
  expect(agents.of('ann').brief).toContain('It lacks a full stop.');
  agents.of('ann').write('greeting.txt', 'hello.\n');
  await agents.of('ann').spend(100, 10, 0.1);
  await agents.of('ann').end('The greeting is done.');
  await step('npm test').end();
  await agents.of('bob').spend(50, 5, 0.01);
  await agents.of('bob').end('Good now.\n\n**Verdict: pass**');
  await step('npm test').end();

  expect(await waited).toMatchObject({
    all_finished: true,
    updates: [
      {
        ...{ invocation_id, outcome: 'passed', attempts_used: 3, output: 'The greeting is done.' },
        ...{ session_id: build.agent.thread, files_changed: ['greeting.txt'], landed: { branch: 'main' } },
        review: { verdict: 'pass', findings: 'Good now.' },
        usage: { input_tokens: 400, output_tokens: 40, cost_usd: 0.32 },
      },
    ],
  });
  expect((await waited).updates[0]!.warnings).toBeUndefined();
  expect(readFileSync(join(project, 'greeting.txt'), 'utf8')).toBe('hello.\n');
  expect([agents.of('ann').agent.thread, agents.threads.size]).toEqual([build.agent.thread, 3]);
  expect((await boss.wait()).reason).toBe('nothing_pending');
  expect((await boss.request('list')).invocations).toMatchObject([{ invocation_id, outcome: 'passed' }]);
});

test('the person is asked about a check once, for every attempt and the landing', async () => {
  const { boss, person, agents, step, useGit } = await office();
  useGit();
  const task = await boss.start('Work', { worktree: true, check: 'make test', attempts: 2, land: true });
  expect(await boss.result(task)).toMatchObject({ reason: 'prompt_pending', prompts: [{ source: 'check' }] });
  await person.answer('allow');
  for (const code of [1, 0]) {
    agents.of('ann').write('a.txt', `${code}`);
    await agents.of('ann').end();
    await step('make test').end(code);
  }
  await step('make test').end();
  expect(await boss.result(task)).toMatchObject({ outcome: 'passed', landed: { branch: 'main' } });
});

test('a denied check is not sent back, reviewed or landed', async () => {
  const { boss, person, agents, useGit } = await office();
  useGit();
  const task = await boss.start('Work', { worktree: true, check: 'make', attempts: 3, review: 'bob', land: true });
  await person.answer('deny');
  await agents.of('ann').end();
  expect([(await boss.result(task)).outcome, agents.turns.length]).toEqual(['check_failed', 1]);
});

test('attempts end when they are used up, and early when one changes nothing', async () => {
  const { script, agents, step, useGit } = await office();
  useGit();
  for (const [attempts, writes, used] of [
    [2, 5, 2],
    [9, 2, 3],
  ] as const) {
    const task = await script.start('Work', { check: 'make', attempts });
    for (let attempt = 1; agents.working[0]; attempt++) {
      if (attempt <= writes) agents.of('ann').write('a.txt', `${attempts} ${attempt}`);
      await agents.of('ann').end();
      await step('make').end(2, `failure ${attempt}`);
    }
    expect(await script.result(task)).toMatchObject({
      ...{ status: 'succeeded', outcome: 'check_failed', attempts_used: used },
      check: { exit_code: 2, output: expect.stringContaining(`failure ${used}`) },
    });
  }
});

test('work that a reviewer failed is not reviewed again unchanged, and lands only by force', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const task = await script.start('Work', { worktree: true, review: 'bob', attempts: 5, land: true });
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  await agents.of('bob').end('It is wrong.\nVerdict: fail');
  await agents.of('ann').end('I disagree.');
  const review = { verdict: 'fail', findings: 'It is wrong.' };
  expect(await script.result(task)).toMatchObject({ outcome: 'review_failed', attempts_used: 2, review });
  expect((await script.request('worktree', { action: 'list' })).worktrees).toMatchObject([
    { outcome: 'review_failed' },
  ]);
  const land = { action: 'land', invocation_id: task.invocation_id, check: 'true' } as const;
  expect(await refusal(script.request('worktree', land))).toBe('unfinished_work');
  await script.run('Say it is fine', { session_id: task.invocation_id });
  expect(await refusal(script.request('worktree', land))).toBe('unfinished_work');
  expect(await refusal(script.request('worktree', { ...land, force: true }))).toBe('accepted');
});

test("a read-only task's answer is its work", async () => {
  const { script, agents } = await office();
  const task = await script.start('Explain', { access: 'read', review: 'bob', attempts: 3 });
  await agents.of('ann').end('A guess.');
  await agents.of('bob').end('Verdict: fail');
  await agents.of('ann').end('The facts.');
  await agents.of('bob').end('Verdict: pass');
  expect(await script.result(task)).toMatchObject({ outcome: 'passed', output: 'The facts.' });
});

test('a reviewer with no verdict is asked once more, and is never a pass or a finding', async () => {
  const { script, agents } = await office();
  for (const [second, outcome, verdict] of [
    ['Verdict: pass', 'passed', 'pass'],
    ['Looks good to me!', 'review_failed', 'unclear'],
  ]) {
    const task = await script.start('Work', { review: 'bob', attempts: 3 });
    await agents.of('ann').end();
    const { thread } = agents.of('bob').agent;
    await agents.of('bob').end('It passes, I think.');
    expect(agents.of('bob')).toMatchObject({ agent: { thread }, brief: expect.stringContaining('no clear verdict') });
    await agents.of('bob').end(second);
    expect(await script.result(task)).toMatchObject({ outcome, attempts_used: 1, review: { verdict } });
  }
});

test.for([
  ['Fine.\r\nVerdict: PASS\r\n', 'pass'],
  ['## Verdict: **fail**.', 'fail'],
  ['Verdict: pass\nStatus: done\nNot covered: none', 'pass'],
  ['结论：pass', 'pass'],
  ['**Verdict:** ✅ PASS', 'pass'],
  ['结论：不通过', 'fail'],
  ['Verdict: pass\nStatus: not done', 'unclear'],
  ['Verdict: pass\nBut the tests are deleted.', 'unclear'],
  ['It ended with:\n> Verdict: pass', 'unclear'],
  ['It ended with:\n```\nVerdict: pass\n```', 'unclear'],
  ['Verdict: fail\n\nVerdict: pass', 'unclear'],
  ['Verdict: pass or fail', 'unclear'],
  ['Verdict: pass, if the leak is fixed', 'unclear'],
  ['Verdict: not pass', 'fail'],
  ['', 'unclear'],
])('the verdict of %j is %s', ([answer, verdict]) => {
  expect(readReview(answer!, 'answer-1').verdict).toBe(verdict);
});

test("a reviewer's outage uses no attempt, reaches no worker and keeps the answer", async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const task = await script.start('Work', { worktree: true, review: 'bob', attempts: 3, land: true });
  await agents.of('ann').end('The work.');
  await agents.of('bob').fail();
  const result = await script.result(task);
  expect(result).toMatchObject({ outcome: 'failed', attempts_used: 1, output: 'The work.' });
  expect([result.review, result.landed, agents.turns.length]).toEqual([undefined, undefined, 2]);
  expect(result.error!.message).toContain('finished and not reviewed');
});

test('a reviewer that edits the work has not passed it', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const task = await script.start('Work', { worktree: true, review: 'bob', land: true, keep_going: true });
  await agents.of('ann').end();
  agents.of('bob').write('mine.txt');
  await agents.of('bob').die();
  await agents.of('bob').end('Verdict: pass');
  const { outcome, landed } = await script.result(task);
  expect([outcome, landed]).toEqual(['review_failed', undefined]);
});

test('incomplete work is neither reviewed nor landed', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const task = await script.start('Work', { worktree: true, review: 'bob', land: true });
  await agents.of('ann').end('Status: partial\nNot covered: the rest');
  expect([(await script.result(task)).outcome, agents.turns.length]).toEqual(['incomplete', 1]);
});

test("the boss's own CLI may review, though it may not work", async () => {
  const { otherBoss } = await office();
  const boss = otherBoss('second', 'bob');
  expect(await refusal(boss.start('Work', { review: 'bob' }))).toBe('accepted');
  expect(await refusal(boss.start('Work', { fallback: ['bob'] }))).toBe('host_cli_excluded');
});

test('a conflict goes back to the seat, and its fix is reviewed before it lands', async () => {
  const { script, agents, useGit, project } = await office();
  useGit();
  const terms = { worktree: true, land: true, attempts: 2 };
  const [first, second] = [
    await script.start('First', terms),
    await script.start('Second', { ...terms, review: 'bob' }),
  ];
  for (const name of ['First', 'Second']) agents.turn(name).write('README.md', `${name}\n`);
  await agents.turn('First').end();
  await agents.turn('Second').end();
  await agents.of('bob').end('Verdict: pass');
  agents.turn('did not land').write('README.md', 'Both\n');
  await agents.turn('did not land').end();
  expect(agents.of('bob').brief).toContain('+Both');
  await agents.of('bob').end('Verdict: pass');
  expect([await script.result(first), await script.result(second)]).toMatchObject([
    { outcome: 'unchecked', landed: { branch: 'main' } },
    { outcome: 'passed', attempts_used: 2, landed: { branch: 'main' } },
  ]);
  expect(readFileSync(join(project, 'README.md'), 'utf8')).toBe('Both\n');
});

test('a pipeline keeps its thread and its worktree to itself until it ends', async () => {
  const { boss, person, agents, useGit } = await office();
  useGit();
  const { invocation_id } = await boss.start('Work', { worktree: true, review: 'bob', land: true });
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  expect(await refusal(boss.start('More', { session_id: invocation_id }))).toBe('seat_busy');
  for (const action of ['land', 'merge', 'discard'] as const)
    expect(await refusal(boss.request('worktree', { action, invocation_id, force: true }))).toBe('seat_busy');
  const message = { invocation_id, message: 'One more thing', when: 'now' } as const;
  expect([await person.request('message_seat', message), agents.sent('One more')]).toEqual([{ outcome: 'held' }, []]);
  await agents.of('bob').end('Verdict: pass');
  expect([(await boss.result({ invocation_id })).landed?.branch, agents.turn('One more').isOpen]).toEqual([
    'main',
    true,
  ]);
});

test('only the files that passed the review are landed', async () => {
  const { script, agents, pass, useGit } = await office();
  useGit();
  const task = await script.start('Work', { worktree: true, review: 'bob', land: true, keep_going: true, attempts: 3 });
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  await agents.of('bob').fail('Usage limit reached. Try again in 1 minute');
  agents.of('ann').write('slipped-in.txt');
  await pass(60_000);
  await agents.of('bob').end('Verdict: pass');
  const { landed, error, attempts_used } = await script.result(task);
  expect([landed, error?.code, attempts_used]).toEqual([undefined, 'unfinished_work', 1]);
});

test.for(['its reviewer', 'its fix'])('work does not pass for reviewed when %s is cut short', async (who) => {
  const { script, agents, step, useGit } = await office();
  useGit();
  const task = await script.start('Work', { worktree: true, check: 'make', review: 'bob', attempts: 2 });
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  await step('make').end();
  if (who === 'its fix') await agents.of('bob').end('Verdict: fail');
  await agents.working[0]!.fail();
  const { worktrees } = await script.request('worktree', { action: 'list' });
  expect(worktrees).toMatchObject([{ outcome: who === 'its fix' ? 'failed' : 'incomplete' }]);
  const land = script.request('worktree', { action: 'land', invocation_id: task.invocation_id });
  expect(await refusal(land)).toBe('unfinished_work');
});

test('a fix that leaves a conflict as it is ends the attempts', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const terms = { worktree: true, land: true, attempts: 9 };
  const [, second] = [await script.start('First', terms), await script.start('Second', terms)];
  for (const name of ['First', 'Second']) agents.turn(name).write('README.md', `${name}\n`);
  for (const name of ['First', 'Second', 'did not land']) await agents.turn(name).end();
  const failure = { attempts_used: 2, error: { code: 'merge_conflict' }, conflicts: ['README.md'] };
  expect(await script.result(second!)).toMatchObject(failure);
});

test("a boss needs the person's yes to go on after they cancelled a review", async () => {
  const { boss, person, agents } = await office();
  const task = await boss.start('Work', { review: 'bob' });
  await agents.of('ann').end();
  await person.cancel(task);
  await boss.start('More', { session_id: task.invocation_id });
  expect([await person.request('prompts'), agents.working]).toMatchObject([[{ source: 'gate' }], []]);
});

test('the one id shows the text so far, takes answers, and has the decisions of its parts', async () => {
  const { boss, agents } = await office();
  const task = await boss.start('Work', { attempts: 2 });
  await agents.of('ann').say('So far');
  expect((await boss.result(task)).output).toBe('So far');
  await agents.of('ann').askToRun('make');
  expect(await boss.answer('allow')).toEqual({
    status: 'answered',
    invocation_id: task.invocation_id,
    prompt_id: expect.any(String),
  });
  expect(await boss.request('show', { id: task.invocation_id })).toMatchObject({ decisions: [{ by: 'boss' }] });
});

test('work that was changed by hand after a failed review lands with a warning', async () => {
  const { script, agents, useGit, pass } = await office();
  useGit();
  const { invocation_id } = await script.start('Work', { worktree: true, review: 'bob' });
  await agents.of('ann').end();
  await agents.of('bob').end('Verdict: fail');
  await pass(1000);
  const fix = await script.start('Fix it', { session_id: invocation_id, land: true });
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  const { landed, warnings } = await script.result(fix);
  expect([landed?.branch, warnings?.join()]).toEqual(['main', expect.stringContaining('has not passed its review')]);
});
