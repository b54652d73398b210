import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { office } from '../support/office.ts';
import { only } from './providers.ts';

test("the person's threads are listed, newest first, and a seat's are not, even once it is pruned", async () => {
  const { boss, script, json, env, project } = await office({ providers: only('claude', 'codex') });
  const secret = 'correct-horse-battery-staple';
  env.SHOP_API_KEY = secret;
  const byHand = (program, args, cwd = project) => execa(program, args, { env, extendEnv: false, cwd, input: '' });
  mkdirSync(join(project, 'below'));
  await byHand('codex', ['exec', 'Plan the coupons']);
  await Promise.all([
    byHand('claude', ['-p', `Fix\nthe \x1b]0;title\x07\x1b[31mlogin with ${secret}`]),
    byHand('claude', ['-p', 'Another folder'], join(project, 'below')),
    boss.run('[[say hello]]', { provider: 'claude' }),
    boss.run('[[say hello]]', { provider: 'codex' }),
  ]);
  const expected = [
    { provider: 'claude', first_words: expect.stringMatching(/^Fix the login with \S+$/), open: 'no' },
    { provider: 'codex', first_words: 'Plan the coupons', open: 'no' },
  ];
  const reply = await json('sessions');
  expect(reply).toMatchObject({ sessions: expected, listed: ['claude', 'codex'], failed: [], more: false });
  expect(JSON.stringify(reply)).not.toContain(secret);

  await script(['prune', '--keep', '0']);
  expect(await json('ls')).toEqual([]);
  // `project` is reached through a link.
  expect((await json('sessions', '--cwd', project)).sessions).toMatchObject(expected);

  const { stdout, stderr } = await script(['sessions', 'claude']);
  const { session_id } = reply.sessions[0];
  expect(stdout).toMatch(new RegExp(`^PROVIDER .*\nclaude +${session_id} +\\d+[sm] +no +Fix the login[^\n]*$`));
  const advised = /To continue one: seatmux (.*)/.exec(stderr)[1].split(' ');
  expect(await json(...advised)).toMatchObject({ status: 'succeeded', session_id });
});

/** An ACP agent that answers `session/list` with one page for each cursor. */
const listingAgent = `
const pages = JSON.parse(process.argv[2]);
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: 1, agentCapabilities: { sessionCapabilities: { list: {} } } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? hello : pages[params.cursor ?? 0] }));
});`;

test('a provider that fails is named beside the rest, and one that cannot list is refused', async () => {
  const { script, json, configure, root, project } = await office();
  writeFileSync(join(root, 'agent.cjs'), listingAgent);
  const listing = (...pages) => ({
    protocol: 'acp',
    command: ['node', join(root, 'agent.cjs'), JSON.stringify(pages)],
  });
  const thread = (sessionId, day, cwd = project) => ({
    sessionId,
    cwd,
    title: sessionId,
    updatedAt: `2026-01-0${day}`,
  });
  configure({
    providers: {
      ...only(),
      paged: listing(
        { sessions: [thread('old', 1), thread('--flag', 4), thread('elsewhere', 4, root)], nextCursor: '1' },
        { sessions: [thread('new', 3), thread('middle', 2)], nextCursor: '1' },
      ),
      garbled: listing({ sessions: 'none' }),
      broken: { protocol: 'acp', command: ['/bin/sh', '-c', 'echo No licence >&2; exit 3'] },
      missing: { protocol: 'acp', command: ['no-such-program'] },
      plain: { protocol: 'terminal', command: ['true'] },
    },
  });
  const { stdout, stderr, exitCode } = await script(['sessions', '--cwd', project, '--limit', '2']);
  expect([stdout.match(/(?<=^paged +)\S+/gm), exitCode]).toEqual([['new', 'middle'], 1]);
  expect(stderr).toMatch(/^broken could not list .*code 3[^]*No licence[^]*^garbled could not list[^]*older threads/m);
  expect(stderr).not.toMatch(/missing|scripted|plain/);

  for (const [args, code] of [
    [['plain'], 'unsupported'],
    [['scripted'], 'unsupported'],
    [['missing'], 'provider_not_installed'],
    [['paged', '--cwd', 'nowhere'], 'invalid_cwd'],
  ]) {
    const { error, next } = await json('sessions', ...args);
    expect(error.code, args.join()).toBe(code);
    if (code === 'unsupported') expect(error.next ?? next).toContain('claude');
  }
});
