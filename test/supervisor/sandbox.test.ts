// The tier `sandbox` around a task: its check, its refusals, and the commands that set it up.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { farOffice } from '../machines/far-office.ts';
import { command } from '../support/command.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { fetchLine, sandboxOffice, webServer } from '../support/sandbox-office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();
spawnMcpServers();

const provider = 'claude';

/** A `bwrap` that fails as it does where user namespaces are forbidden. */
function forbidNamespaces({ root }) {
  const script = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';
  writeFileSync(join(root, 'bin/bwrap'), script, { mode: 0o755 });
}

test("a boss's check runs in the sandbox with no prompt, and asks only about a host", async () => {
  const server = await webServer();
  const { finish, home, decisions } = await sandboxOffice({ provider });
  const stopped = await finish('[[say done]]', { check: `touch made ${home}/made` });
  expect(stopped).toMatchObject({ prompts: [], result: { outcome: 'check_failed' } });
  expect(stopped.result.check.output).toContain('Read-only file system');
  expect(existsSync(join(home, 'made'))).toBe(false);

  const twice = await finish('[[say done]]', { check: `${fetchLine(server)} && ${fetchLine(server)}` }, 'allow');
  expect(twice.result.check).toMatchObject({ exit_code: 0, output: 'servedserved' });
  expect(await decisions(twice.result)).toMatchObject([
    { tool_name: 'check', by: 'supervisor', rule: 'sandbox' },
    { tool_name: 'network', decision: 'allow', by: 'boss' },
  ]);
});

test('the model is told why a host was denied, and why seatmux does not answer in the sandbox', async () => {
  const server = await webServer();
  const { boss, finish } = await sandboxOffice({ provider });
  const task = await boss.start(`[[run ${fetchLine(server)}; ${fetchLine(server)}]] [[result]]`, { provider });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'deny', reason: 'Use the mirror.' });
  const { output } = await boss.result(task);
  expect(output.match(/seatmux: .*/g)).toEqual([
    `seatmux: The connection to ${server.host} was denied. Use the mirror.`,
  ]);
  expect((await finish(`[[run ${command.join(' ')} ls]] [[result]]`)).result.output).toContain('runs in the sandbox');
});

test('a warm seat follows the settings as they are when a command starts', async () => {
  const { finish, configure, home } = await sandboxOffice({ provider });
  const cache = join(home, 'cache');
  mkdirSync(cache);
  let session_id;
  for (const [name, write] of Object.entries({ before: [], during: [cache], after: [] })) {
    configure({ tier: 'sandbox', sandbox: { write } });
    ({ session_id } = (await finish(`[[run touch ${cache}/${name}]]`, { session_id })).result);
  }
  expect(readdirSync(cache)).toEqual(['during']);
});

test.for(['cancel', 'crash'])('a %s ends a command that waits for a host, and leaves no placeholder', async (end) => {
  ownSupervisor();
  const server = await webServer();
  const { boss, project, supervisorPid } = await sandboxOffice({ provider });
  mkdirSync(join(project, '.git/info'));
  const files = () => [readdirSync(project), readdirSync(join(project, '.git'))];
  const before = files();
  const task = await boss.start(`[[run ${fetchLine(server)}]]`, { provider });
  await boss.prompt(task);
  expect(existsSync(join(project, '.claude'))).toBe(true);
  if (end === 'cancel') await boss.call('cancel', { id: task.invocation_id });
  else {
    boss.pause();
    process.kill(await supervisorPid(), 'SIGKILL');
  }
  await expect.poll(files).toEqual(before);
  expect(server.connections()).toBe(0);
});

test('a task waits for a command that its CLI runs in the background', async () => {
  const { finish } = await sandboxOffice({ provider });
  const input = JSON.stringify({ command: 'sleep 3; touch late', run_in_background: true });
  const { result } = await finish(`[[tool Bash ${input}]]`);
  expect([result.files_changed, result.warnings]).toEqual([['late'], undefined]);
});

test('where the sandbox cannot run, the task is refused with the fix, and doctor says so too', async () => {
  ownSupervisor();
  const off = Object.fromEntries(builtInIds.filter((id) => id !== provider).map((id) => [id, { enabled: false }]));
  const box = await office({ tier: 'sandbox', providers: { ...off, scripted: { tier: 'auto' } } });
  const { boss, anotherBoss, env, root, json, model } = box;
  expect(await json('doctor')).toMatchObject({ sandbox: { state: 'ok' }, faults: [] });

  box.configure({ tier: 'sandbox', providers: off, sandbox: { write: ['~', '~/.nmp'] } });
  expect(await json('doctor')).toMatchObject({
    faults: [{ subject: 'scripted', mend: 'The person can set providers.scripted.tier to one of those.' }],
    warnings: [expect.stringContaining('sandbox.write names ~/.nmp')],
  });
  box.configure({ tier: 'sandbox', providers: { ...off, scripted: { tier: 'auto' } } });

  mkdirSync(join(root, 'few'));
  for (const name of ['bash', 'bwrap']) symlinkSync(`/usr/bin/${name}`, join(root, 'few', name));
  const bare = await anotherBoss({ env: { ...env, PATH: env.PATH.replace(/:\/usr\/bin.*/, `:${root}/few`) } });
  expect(await bare.refusal('start_agent', boss.task('[[say hi]]', { provider }))).toMatchObject({
    code: 'sandbox_unavailable',
    next: expect.stringContaining('apt install socat ripgrep'),
  });

  forbidNamespaces(box);
  const message = expect.stringContaining('uid map');
  const refusal = await boss.refusal('start_agent', boss.task('[[say hi]]', { provider }));
  expect(refusal).toMatchObject({ code: 'sandbox_unavailable', message, next: expect.stringContaining('namespaces') });
  expect((await json('doctor')).faults).toMatchObject([{ subject: 'sandbox', error: message }]);
  expect(model.requests.filter(({ dialect }) => dialect !== 'other')).toEqual([]);
});

test('a provider or a machine that has no sandbox is refused until it has a tier of its own', async () => {
  const { boss, there, via, configure } = await farOffice('env', { settings: { tier: 'sandbox' } });
  for (const access of ['write', 'read'])
    expect((await boss.refusal('start_agent', boss.task('[[say hi]]', { access }))).code).toBe('tier_unsupported');
  expect(await boss.refusal('start_agent', boss.task('[[say hi]]', { provider, ...there }))).toMatchObject({
    code: 'sandbox_unavailable',
    next: expect.stringContaining('machines.big.tier'),
  });
  configure({ tier: 'sandbox', machines: { big: { via, tier: 'auto' } } });
  expect(await boss.run('[[say hi]]', there)).toMatchObject({ status: 'succeeded' });
});

test('setup recommends the sandbox on a terminal where it works, and keeps other providers working', async () => {
  const box = await office();
  const { person, script, settingsFile, boss } = box;
  const stored = () => JSON.parse(readFileSync(settingsFile, 'utf8'));
  expect((await script(['setup', 'claude', '--yes'])).stdout).not.toContain('sandbox');
  await person(['setup', 'claude', '--yes']).shows('seatmux config set tier sandbox');
  expect(stored().tier).toBeUndefined();

  const agreeing = person(['setup', 'claude']);
  await agreeing.shows(/scripted cannot use the sandbox[^]*\[Y\/n\]/);
  agreeing.press('\r');
  expect(await agreeing.exited).toMatchObject({ exitCode: 0 });
  expect(await boss.run('[[run touch made]]', { provider })).toMatchObject({ files_changed: ['made'] });
  expect(await boss.run('[[say hi]]')).toMatchObject({ status: 'succeeded' });

  await script(['config', 'unset', 'tier']);
  forbidNamespaces(box);
  const unable = person(['setup', 'claude']);
  await unable.shows('The sandbox cannot run here');
  expect(await unable.exited).toMatchObject({ exitCode: 0 });
  expect(stored().tier).toBeUndefined();
});

test.for([
  ['tier', 'sandbox'],
  ['sandbox.hosts', '["example.com"]'],
  ['sandbox.unix_sockets', 'true'],
  ['projects.~/shop.sandbox.write', '["~/.npm"]'],
  ['rules.allow', '["make *"]'],
  ['rules.deny', '[]'],
])('a script may not set %s to %s', async ([key, value]) => {
  const { script } = await office({ rules: { deny: ['git push *'] } });
  const { exitCode, stderr } = await script(['config', 'set', key, value]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`This widens ${key},`)]);
});
