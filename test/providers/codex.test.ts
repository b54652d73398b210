import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { codex } from '../../src/providers/codex.ts';
import { allow, test, tool } from './seat.ts';

const patch = (body: string) => `[[run apply_patch <<'PATCH'\n*** Begin Patch\n${body}\n*** End Patch\nPATCH]]`;

test('an edit names every file of its patch, and where one is moved to', async ({ box, open }) => {
  writeFileSync(join(box.project, 'old.txt'), 'gone\n');
  const seat = await open(codex);
  const target = join(box.home, 'moved.md');
  const { asks } = await seat.turn(
    patch(`*** Update File: README.md\n*** Move to: ${target}\n@@\n-# Project\n+# Shop\n*** Delete File: old.txt`),
  );
  const [{ action }] = asks;
  expect(action.paths.toSorted()).toEqual([target, join(box.project, 'README.md'), join(box.project, 'old.txt')]);
  expect(action.diff).toMatch(/^-# Project\n\+# Shop$/m);
  expect(action.diff).toMatch(/^-gone$/m);
  expect(existsSync(target)).toBe(false);
});

test("a seat leaves the person's config as it was, and a resume takes the new access", async ({ box, open }) => {
  const config = () => readFileSync(join(box.home, '.codex/config.toml'), 'utf8');
  const before = config();
  const seat = await open(codex, { tier: 'full' });
  expect((await seat.turn('[[run true]]')).usage).toEqual({ input_tokens: 200, output_tokens: 20 });
  await seat.end();
  const resumed = await open(codex, { resume: seat.session().sessionId, access: 'read' });
  expect((await resumed.turn('[[run touch made]]')).usage).toEqual({ input_tokens: 200, output_tokens: 20 });
  expect(existsSync(join(box.project, 'made'))).toBe(false);
  expect(config()).toBe(before);
});

test("a config that hands approvals to Codex's own reviewer does not hide them", async ({ box, open }) => {
  const path = join(box.home, '.codex/config.toml');
  writeFileSync(path, `approvals_reviewer = "auto_review"\napproval_policy = "never"\n${readFileSync(path, 'utf8')}`);
  const seat = await open(codex);
  expect((await seat.turn('[[run touch made]]')).asks).toHaveLength(1);
});

test("a subagent's request is relayed, but its text and its end are not the turn's", async ({ box, open }) => {
  const seat = await open(codex);
  const spawn = tool('spawn_agent', { message: '[[run touch made]] [[say from the subagent]]' });
  const subagentEnded = new Promise((resolve) =>
    seat.output.on('data', (chunk) => chunk.includes('"turn/completed"') && resolve(true)),
  );
  seat.send(`${spawn} [[run until [ -e stop ]; do sleep 0.05; done]]`, allow);
  await subagentEnded;
  expect(existsSync(join(box.project, 'made'))).toBe(true);
  expect(seat.all('finished')).toEqual([]);
  writeFileSync(join(box.project, 'stop'), '');
  expect(await seat.finished()).toMatchObject({ outcome: { status: 'succeeded', output: 'ok' }, text: 'ok' });
});

test('under a real model name, tools called from code are asked about too', async ({ box, open }) => {
  const seat = await open(codex, { model: 'gpt-6.3-astra' });
  const { asks, outcome } = await seat.turn('[[run touch made]] [[write new.txt text]] [[say done]]', allow);
  expect(asks).toMatchObject([
    { action: { type: 'command' } },
    { action: { type: 'edit', paths: [join(box.project, 'new.txt')] } },
  ]);
  expect(outcome).toEqual({ status: 'succeeded', output: 'done' });
});

test('a missing key variable is named', async ({ open }) => {
  const seat = await open(codex, { env: { SCRIPTED_API_KEY: '' } });
  expect((await seat.turn('Hello')).outcome).toMatchObject({ message: expect.stringContaining('SCRIPTED_API_KEY') });
});

test('the sandbox option runs commands unasked, and only inside that sandbox', async ({ box, open }) => {
  const seat = await open(codex, { tier: 'full', options: { sandbox: 'workspace-write' } });
  expect((await seat.turn(`[[run touch made]] [[run touch ${box.home}/outside]]`)).asks).toEqual([]);
  expect([join(box.project, 'made'), join(box.home, 'outside')].map(existsSync)).toEqual([true, false]);
});

test('an allowed command stays in the sandbox, unless the model asked to leave it', async ({ box, open }) => {
  const seat = await open(codex);
  // Codex would run it again outside if it failed at once, so this one does not fail.
  const call = (more) =>
    `[[tool exec_command ${JSON.stringify({ cmd: `touch ${box.home}/outside 2>&-; true`, ...more })}]]`;
  expect((await seat.turn(call(), allow)).asks).toHaveLength(1);
  expect(existsSync(join(box.home, 'outside'))).toBe(false);
  const leaving = { sandbox_permissions: 'require_escalated', justification: 'It writes elsewhere.' };
  expect((await seat.turn(call(leaving), allow)).asks).toHaveLength(1);
  expect(existsSync(join(box.home, 'outside'))).toBe(true);
});

test('a steer that comes before the turn is under way joins it', async ({ open }) => {
  const seat = await open(codex);
  seat.send('[[run true]] [[say first]]', allow);
  seat.thread.steer('[[say steered]]');
  expect((await seat.finished()).outcome).toEqual({ status: 'succeeded', output: 'steered' });
  expect(seat.all('steered')).toHaveLength(1);
});
