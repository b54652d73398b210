import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { farOffice } from '../machines/far-office.ts';
import { office } from '../support/office.ts';
import { png } from '../support/png.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

function put(folder, name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}
const base64 = (shade) => png(shade).toString('base64');
const count = (text, part) => text.split(part).length - 1;

test('a task that waits gets its image as it was, and so does its reviewer, but not each fix', async () => {
  const { boss, project, home, model } = await office({ providers: { scripted: { tier: 'full' } } });
  const first = await boss.start('[[run until test -e go; do sleep 0.05; done]]');
  // The format is detected from the file's content, not from its name.
  const shot = put(home, 'Screen Shot "1".jpg', png(10));
  const verdicts = ['fail', 'pass'];
  model.scriptFor = (prompt) =>
    prompt.includes('Review another')
      ? `[[say Verdict: ${verdicts.shift()}]]`
      : `[[write ${project}/work-${verdicts.length} text]]`;
  const asked = { provider: 'claude', images: [shot], after: [first.invocation_id], review: 'codex', attempts: 2 };
  const started = await boss.start('Build this screen.', asked);
  rmSync(shot);
  put(project, 'go', '');
  expect(await boss.result(started)).toMatchObject({ outcome: 'passed', attempts_used: 2 });

  const lastOf = (dialect) => JSON.stringify(model.requests.findLast((each) => each.dialect === dialect).body);
  expect(lastOf('anthropic')).toContain('"media_type":"image/png"');
  expect([count(lastOf('anthropic'), base64(10)), count(lastOf('responses'), base64(10))]).toEqual([1, 1]);
});

test('an image that cannot be sent is refused before anything starts', async () => {
  ownSupervisor();
  const terminal = { protocol: 'terminal', command: ['true'] };
  const { boss, home, script, model } = await office({ providers: { terminal } });
  const padded = (bytes) => Buffer.concat([png(), randomBytes(bytes - png().length)]);
  const [good, largest] = [put(home, 'good.png', png()), put(home, 'largest.png', padded(limits.imageBytes))];
  execFileSync('mkfifo', [join(home, 'pipe.png')]);
  const cases = [
    [[good, join(home, 'gone.png')], 'invalid_argument', /gone\.png" does not exist/],
    [['good.png'], 'invalid_argument', /is not an absolute path/],
    [[home], 'invalid_argument', /it is not a file/],
    [[join(home, 'pipe.png')], 'invalid_argument', /it is not a file/],
    [[put(home, 'empty.png', '')], 'invalid_argument', /is empty/],
    [[put(home, 'page.png', '<svg/>')], 'invalid_argument', /is not an image/],
    [[put(home, 'half.png', png().subarray(0, 100))], 'invalid_argument', /is cut off/],
    [[put(home, 'paper.png', '%PDF-1.7\n')], 'invalid_argument', /has the format PDF/],
    [[put(home, 'huge.png', padded(limits.imageBytes + 1))], 'too_large', /larger than 3.75 MiB/],
    [Array(5).fill(largest), 'too_large', /Together the images exceed 15 MiB/],
    [Array(21).fill(good), 'too_large', /at most 20/],
  ];
  for (const [images, code, message] of cases) {
    const refusal = await boss.refusal('start_agent', boss.task('Look', { images }));
    expect(refusal).toMatchObject({ code, message: expect.stringMatching(message) });
  }
  const { structuredContent } = await boss.raw(
    'start_agent',
    boss.task('Look', { images: [good], provider: 'terminal' }),
  );
  expect(structuredContent).toMatchObject({
    error: { code: 'unsupported', message: 'terminal takes no images.' },
    replacement: { provider: 'claude' },
  });
  const fallback = boss.task('Look', { images: [good], fallback: ['terminal'] });
  expect(await boss.refusal('start_agent', fallback)).toMatchObject({ code: 'unsupported' });
  const met = await script(['meet', 'Look', '--with', 'scripted,scripted', '--image', 'gone.png']);
  expect(met.stderr).toContain('gone.png" does not exist');
  expect(await boss.call('list')).toMatchObject({ invocations: [], conversations: [] });

  const most = Array(4).fill(['--image', '../home/largest.png']).flat();
  // With read access, seatmux sends Claude Code another request right after the brief, before Claude Code can have read
  // the brief.
  model.scriptFor = () => '[[say Seen.]]';
  const { stdout, stderr } = await script(['run', 'claude', 'Look', '--read', ...most]);
  expect(stdout, stderr).toBe('Seen.');
});

test('each member of a meeting gets an image once, with its entry', async () => {
  const { boss, home, project, script } = await office();
  const members = ['first', 'late'].map((id) => ({ id, provider: 'scripted', access: 'read' }));
  const hold = async (more) => {
    const { round, group_id } = await boss.call('run_round', { prompt: '[[history]]', ...more });
    for (;;) {
      const { rounds } = await boss.call('wait', { ids: [round.round_id], wait_seconds: 50 });
      const output = rounds[0].seats[0].output;
      if (output !== undefined) return { group_id, output };
    }
  };
  const shot = put(home, 'shot.png', png(20));
  const { group_id, output } = await hold({ members, cwd: project, seats: ['first'], images: [shot] });
  expect([count(output, base64(20)), output.includes('images="1"')]).toEqual([1, true]);
  const missing = { group_id, prompt: 'Look', seats: ['late'], images: [join(home, 'gone.png')] };
  expect(await boss.refusal('run_round', missing)).toMatchObject({ code: 'invalid_argument' });

  const met = await script(['meet', '[[history]]', '--with', 'scripted,scripted', '--rounds', '1', '--image', shot]);
  expect(count(met.stdout, base64(20))).toBe(2);
  expect((await script(['export', group_id])).stdout).toContain('(with 1 image)');
  rmSync(shot);
  expect((await hold({ group_id, seats: ['late'] })).output).toMatch(/\(image\/png [^)]*\)$/);
});

test('a seat on another machine gets an image over the link', async () => {
  const { boss, home, far, there } = await farOffice('ssh');
  const images = [put(home, 'shot.png', png(30))];
  expect(await boss.run('[[say Seen.]]', { ...there, provider: 'codex', images })).toMatchObject({ output: 'Seen.' });
  expect(JSON.stringify(far.model.requests)).toContain(base64(30));
  const missing = boss.task('Look', { ...there, images: ['/no/such.png'] });
  expect((await boss.refusal('start_agent', missing)).message).toContain('does not exist here or on big');
});

test.runIf(process.platform === 'linux')("a path that only the task's machine has is read there", async () => {
  const { boss, root, project, configure } = await office();
  const [shots, empty] = ['shots', 'empty'].map((name) => mkdtempSync(join(root, name)));
  put(shots, 'shot.png', png(40));
  configure({ machines: { box: { via: ['bwrap', '--dev-bind', '/', '/', '--bind', shots, empty] } } });
  const asked = { machine: 'box', cwd: project, images: [join(empty, 'shot.png')] };
  expect((await boss.run('[[history]]', asked)).output).toContain(base64(40));
});
