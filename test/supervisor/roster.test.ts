import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { builtInProviders } from '../../src/providers/built-in.ts';
import { office } from '../support/office.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const spare = { protocol: 'acp', command: scriptedSeat };
const byPost = (seat, more = {}) => ({ seat, provider: undefined, ...more });

test('the settings know every built-in provider by name', () => {
  expect(builtInProviders.map((provider) => provider.id)).toEqual(builtInIds);
});

test('with no settings, every CLI on the PATH is a member on its own default model', async () => {
  ownSupervisor();
  const { anotherBoss } = await office();
  const claude = await anotherBoss({ name: 'claude-code' });
  const { members, orchestration, permissions } = await claude.call('list_members');
  expect(members).toContainEqual({ provider: 'codex', model: '*', default: true });
  expect(members).toContainEqual({ provider: 'claude', model: '*', modes: ['discussion'], default: true });
  expect(members.find((member) => member.provider === 'devin').error).toContain('not an executable on your PATH');
  expect(orchestration).toMatchObject({ enabled: false, level: 'off', seats: {} });
  expect(permissions.codex).toBe('auto');
  expect((await claude.call('list_members', { provider: 'Claude' })).provider_details).toMatchObject({
    permitted: false,
    show_permitted: true,
    supported_options: expect.stringContaining('permission_mode'),
  });
});

describe('models', () => {
  test('task defaults fill in what is left out, and say so', async () => {
    const { boss } = await office({
      providers: { scripted: { task: { model: 'large' }, meeting: { model: 'small' } } },
    });
    expect(await boss.run('x')).toMatchObject({
      model: 'large',
      defaults_applied: ['model=large (from the task defaults)'],
    });
    expect(await boss.run('x', { provider_options: { model: 'small' } })).not.toHaveProperty('defaults_applied');
    expect((await boss.call('list_members', { provider: 'scripted' })).members).toEqual([
      { provider: 'scripted', model: 'large', default: ['task'] },
      { provider: 'scripted', model: 'small', default: ['discussion'] },
      { provider: 'scripted', model: '*' },
    ]);
  });

  test('a model outside the list is refused, and the first of the list stands in for the default', async () => {
    const { boss } = await office({ providers: { scripted: { models: ['large'] } } });
    expect(await boss.refusal('start_agent', boss.task('x', { provider_options: { model: 'small' } }))).toMatchObject({
      code: 'model_not_allowed',
      next: 'Use one of: large.',
    });
    for (const model of [undefined, '*', 'LARGE'])
      expect((await boss.run('x', { provider_options: { model } })).model).toBe('large');
  });
});

describe('posts', () => {
  const settings = {
    providers: { spare },
    posts: {
      'worker-hard': { provider: 'scripted', model: 'large' },
      'explorer-hard': { provider: 'spare', model: 'small' },
      'worker-easy': { provider: 'scripted', enabled: false },
      'explorer-easy': { provider: 'claude', model: 'haiku' },
      'security-reviewer': { provider: 'spare', model: 'large' },
    },
  };

  test('a post supplies provider, model and access; what is explicit wins; another provider keeps only the access', async () => {
    const { boss } = await office(settings);
    const plain = await boss.run('x', byPost('Explorer-Hard'));
    expect(plain).toMatchObject({ seat: 'explorer-hard', provider: 'spare', model: 'small', read_only: 'requested' });
    expect(plain.defaults_applied).toEqual(
      ['provider=spare', 'access=read', 'model=small'].map((each) => `${each} (from the post explorer-hard)`),
    );
    expect((await boss.run('x', byPost('explorer-hard', { provider_options: { model: 'large' } }))).model).toBe(
      'large',
    );
    const elsewhere = await boss.run('x', { seat: 'security-reviewer' });
    expect(elsewhere).toMatchObject({
      provider: 'scripted',
      defaults_applied: ['access=read (from the post security-reviewer)'],
    });
  });

  test("a reviewer's name in role names its post, which a follow-up keeps until it is given a new role", async () => {
    const { boss } = await office(settings);
    const first = await boss.run('x', { provider: undefined, role: 'security-reviewer' });
    expect(first).toMatchObject({ provider: 'spare', model: 'large', read_only: 'requested' });
    const { session_id } = first;
    expect(await boss.run('[[write a x]]', { session_id })).toMatchObject({
      seat: 'security-reviewer',
      files_changed: [],
    });
    expect((await boss.refusal('start_agent', { prompt: 'x', session_id, access: 'write' })).code).toBe(
      'access_mismatch',
    );
    expect(await boss.run('[[write a x]]', { session_id, role: 'fixer' })).toMatchObject({ files_changed: ['a'] });
    expect(await boss.run('[[write b x]]', { role: 'performance-reviewer' })).toMatchObject({
      read_only: 'requested',
      files_changed: [],
    });
  });

  test('a post that is unknown, unbound, off or native is refused, with a replacement as difficult where there is one', async () => {
    ownSupervisor();
    const { anotherBoss } = await office({ ...settings, orchestration: 'split' });
    const boss = await anotherBoss({ name: 'claude-code' });
    const refused = async (seat) => (await boss.raw('start_agent', boss.task('x', byPost(seat)))).structuredContent;
    expect(await refused('worker-hrad')).toMatchObject({
      error: { code: 'unknown_post' },
      next: expect.stringContaining('"worker-hard"'),
    });
    expect(await refused('worker-frontend-hard')).toMatchObject({
      error: { code: 'post_unavailable' },
      replacement: { seat: 'worker-hard' },
    });
    expect(await refused('explorer-easy')).toMatchObject({
      error: { code: 'host_cli_excluded', message: expect.stringContaining('native') },
    });
    const off = await refused('worker-easy');
    expect([off.error.code, off.replacement]).toEqual(['post_unavailable', undefined]);

    const { orchestration, review } = await boss.call('list_members');
    expect(orchestration.seats).toMatchObject({
      'worker-hard': { provider: 'scripted', model: 'large', access: 'write' },
      'explorer-easy': { native: true, model: 'haiku' },
      'worker-easy': { available: false, reason: expect.stringContaining('turned off') },
      'explorer-web-hard': { available: false, reason: 'unbound', replacement: { seat: 'explorer-hard' } },
    });
    expect(orchestration.scopes['explorer-web-hard']).toContain('web');
    const { replacement } = review['architecture-reviewer'];
    expect(await boss.run('x', replacement)).toMatchObject({
      provider: 'spare',
      model: 'large',
      read_only: 'requested',
    });
  });

  test('the whole roster fits the reply that Codex takes', async () => {
    ownSupervisor();
    const { anotherBoss } = await office({ ...settings, orchestration: 'parallel' });
    const reply = await (await anotherBoss({ name: 'codex-mcp-client' })).call('list_members');
    expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThanOrEqual(10_000);
    expect(reply).not.toHaveProperty('members_total');
  });

  test('from the level split on, posts replace the task defaults', async () => {
    const { boss } = await office({ orchestration: 'split', providers: { scripted: { task: { model: 'large' } } } });
    expect(await boss.run('x')).not.toHaveProperty('defaults_applied');
  });

  test('the schema lists the enabled posts, the instructions carry the level, and a change of either is announced', async () => {
    ownSupervisor();
    const { boss, configure } = await office(settings);
    const listed = async () => (await boss.client.listTools()).tools[0].inputSchema.properties.seat.enum;
    expect(await listed()).toEqual(['worker-hard', 'explorer-hard', 'explorer-easy', 'security-reviewer']);
    expect(boss.client.getInstructions()).toContain('only when the person asks');

    const told = new Promise((resolve) =>
      boss.client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
    );
    configure({ orchestration: 'custom', orchestration_rule: 'Reviews only.' });
    expect((await boss.call('list')).notice).toContain('Reviews only.');
    expect(await boss.call('list')).not.toHaveProperty('notice');
    await told;
    expect(await listed()).toBeUndefined();
  });
});

describe('permission options', () => {
  const wider = { provider: 'codex', provider_options: { dangerously_bypass_approvals_and_sandbox: true } };

  test('one that widens the tier waits for the person, holds no slot meanwhile, and then replaces the tier', async () => {
    const { boss, person, project } = await office({ max_running: 1 });
    const task = await boss.start('[[run touch made]]', wider);
    const prompt = await boss.prompt(task);
    expect(prompt).toMatchObject({ source: 'widen', answerable: false });
    expect((await boss.refusal('answer_prompt', { ...prompt.ids, decision: 'allow' })).code).toBe(
      'user_approval_required',
    );
    await boss.run('x');
    expect(existsSync(join(project, 'made'))).toBe(false);

    await person(['prompts']).shows(/codex would start with wider permissions[^]*dangerously_bypass/);
    await person(['allow', prompt.prompt_id]).shows('Allowed');
    expect(await boss.result(task)).toMatchObject({ status: 'succeeded', files_changed: ['made'] });
  });

  test("the person's no blocks the task before any CLI starts, and a cancel ends the wait", async () => {
    const { boss, person, model } = await office();
    const [denied, cancelled] = [await boss.start('x', wider), await boss.start('x', wider)];
    await person(['deny', (await boss.prompt(denied)).prompt_id, '--reason', 'Too much.']).shows('Denied');
    expect(await boss.result(denied)).toMatchObject({
      status: 'blocked',
      error: { code: 'permission_denied', message: expect.stringContaining('Too much.') },
    });
    expect((await boss.call('cancel', { id: cancelled.invocation_id })).invocation.status).toBe('cancelled');
    expect(model.requests).toEqual([]);
  });

  test("nobody is asked when the option is the settings' own, or no wider than the tier", async () => {
    const { boss, configure } = await office({ providers: { codex: { task: { options: wider.provider_options } } } });
    expect((await boss.run('[[run touch a]]', { provider: 'codex' })).files_changed).toEqual(['a']);
    expect(await boss.run('[[run touch b]]', { provider: 'codex', access: 'read' })).toMatchObject({
      files_changed: [],
    });
    configure({ providers: { codex: { tier: 'full' } } });
    expect((await boss.run('[[run touch c]]', wider)).files_changed).toEqual(['c']);
    expect((await boss.refusal('start_agent', boss.task('x', { ...wider, access: 'read' }))).code).toBe(
      'access_mismatch',
    );
  });

  test("the person's own command may widen a tier, and a script's waits for them", async () => {
    const { person, script, json } = await office();
    expect((await person(['run', 'scripted', '[[run true]]', '--tier', 'full']).exited).exitCode).toBe(0);
    await script(['run', 'scripted', '[[run true]]', '--tier', 'full', '--detach']);
    expect(await json('prompts')).toMatchObject([{ source: 'widen' }]);
  });
});

test.each(['claude', 'codex', 'scripted'])(
  '%s runs the exact commands that its project approves unasked, on record',
  async (provider) => {
    const { boss, configure, decisions, project, home } = await office();
    const approved = `/bin/echo "it's ok" >made`;
    mkdirSync(join(project, 'sub'));
    configure({ projects: { [project]: { allow: [approved] } } });
    const done = await boss.run(`[[run ${approved}]]`, { provider, cwd: join(project, 'sub') });
    expect(done.files_changed).toEqual(['sub/made']);
    expect(await decisions(done)).toMatchObject([
      { decision: 'allow', by: 'supervisor', reason: `projects.${project}.allow` },
    ]);

    const asked = [
      await boss.start(`[[run ${approved}; touch more]]`, { provider }),
      await boss.start(`[[run ${approved}]]`, { provider, cwd: home }),
    ];
    for (const task of asked) expect((await boss.prompt(task)).tool_input).toContain('made');
  },
);
