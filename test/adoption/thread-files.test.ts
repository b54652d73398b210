import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claudeSessions } from '../../src/providers/sessions/claude.ts';
import { clineSessions } from '../../src/providers/sessions/cline.ts';
import { piSessions } from '../../src/providers/sessions/pi.ts';

function home() {
  const HOME = mkdtempSync(join(tmpdir(), 'threads-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  function write(path, ...lines) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(join(HOME, path), lines.map((line) => (line.length ? line : JSON.stringify(line))).join('\n'));
  }
  async function list(sessions, { cwd = '/code/my.shop', env = {} } = {}) {
    const threads = await sessions.list({ cwd, realCwd: cwd, env: { HOME, ...env } });
    const words = await Promise.all(threads.map(async (thread) => [thread.id, await thread.firstWords()]));
    return Object.fromEntries(words.filter(([, text]) => text !== undefined));
  }
  return { HOME, write, list };
}

const id = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
const claudeFile = (number) => `.claude/projects/-code-my-shop/${id(number)}.jsonl`;
const user = (content, more = {}) => ({ type: 'user', cwd: '/code/my.shop', message: { content }, ...more });
const assistant = { type: 'assistant', message: { content: [{ type: 'text', text: 'An answer' }] } };
const command = (name, args = '') => user(`<command-name>${name}</command-name>\n<command-args>${args}</command-args>`);

test("Claude's first words are the person's, and not a note, a command or a tool's result", async () => {
  const { write, list } = home();
  write(
    claudeFile(1),
    { type: 'mode' },
    user('Caveat: what follows is a command.', { isMeta: true }),
    command('/clear'),
    user('<bash-input>ls</bash-input>'),
    user('A summary of the last thread', { isCompactSummary: true }),
    user('A brief for a subagent', { isSidechain: true }),
    user([{ type: 'tool_result', content: 'Output' }]),
    user([{ text: '<ide_opened_file>a.ts</ide_opened_file>' }, { type: 'image' }, { text: '<div> is too wide' }]),
    user('Later words'),
  );
  write(claudeFile(2), command('/clear'), command('/review', '12'), assistant, command('/exit'));
  write(claudeFile(3), command('/clear'), command('/exit'));
  write(claudeFile(4));
  write('.claude/projects/-code-my-shop/agent-a1.jsonl', user('A subagent'));
  write(`.claude/projects/-code-my-shop/${id(1)}/subagents/agent-a2.jsonl`, user('A subagent'));
  expect(await list(claudeSessions)).toEqual({ [id(1)]: '<div> is too wide', [id(2)]: '/review 12' });
});

test("Claude's damaged and huge files are listed, with whatever words can be read", async () => {
  const { HOME, write, list } = home();
  write(claudeFile(1), '{"type":"us', '\0\0\0', 'null', '['.repeat(100_000), user('After the damage'));
  write(claudeFile(2), user('x'.repeat(9_000_000)), user('After a huge line'));
  write(claudeFile(3), user('x'.repeat(17_000_000)), user('Past all that is read'));
  execFileSync('mkfifo', [join(HOME, claudeFile(4))]);
  expect(await list(claudeSessions)).toEqual({
    [id(1)]: 'After the damage',
    [id(2)]: 'After a huge line',
    [id(3)]: '',
  });
});

test("Claude's threads are found under CLAUDE_CONFIG_DIR and a cut name, but not those of a namesake", async () => {
  const { HOME, write, list } = home();
  const cwd = `/code/${'é'.repeat(200)}/shop`;
  const folder = `moved/projects/-code${'-'.repeat(195)}`;
  write(`${folder}-vm1rbf/${id(1)}.jsonl`, user('Here', { cwd }));
  write(`${folder}-x9k2ab/${id(2)}.jsonl`, user('Next door', { cwd: cwd.replace('shop', 'blog') }));
  write(claudeFile(3), user('Elsewhere', { cwd: '/code/my/shop' }));
  expect(await list(claudeSessions, { cwd, env: { CLAUDE_CONFIG_DIR: join(HOME, 'moved') } })).toEqual({
    [id(1)]: 'Here',
  });
  expect(await list(claudeSessions)).toEqual({});
});

test('a folder of threads that cannot be read is an error, and not an empty list', async () => {
  const { write, list } = home();
  write('.claude/projects', 'A file');
  await expect(list(claudeSessions)).rejects.toThrow('ENOTDIR');
});

test("Pi's threads are found wherever the person keeps them, and only those of the folder", async () => {
  const { write, list } = home();
  const header = (cwd) => ({ type: 'session', cwd });
  const message = (role, text) => ({ type: 'message', message: { role, content: [{ type: 'text', text }] } });
  const thread = (text, cwd = '/code/my.shop') => [header(cwd), message('system', 'Rules'), message('user', text)];
  write('.pi/agent/sessions/--code-my.shop--/2027_one.jsonl', ...thread('Usual'));
  write('.pi/agent/sessions/--code-my.shop--/2027_unused.jsonl', header('/code/my.shop'));
  write('all/2027_my_name.jsonl', ...thread('Chosen'));
  write('all/2027_other.jsonl', ...thread('Another project', '/code/blog'));
  write('moved/settings.json', { sessionDir: '~/all' });
  expect(await list(piSessions)).toEqual({ one: 'Usual' });
  for (const env of [{ PI_CODING_AGENT_SESSION_DIR: '~/all' }, { PI_CODING_AGENT_DIR: '~/moved' }])
    expect(await list(piSessions, { env })).toEqual({ my_name: 'Chosen' });
});

test("Cline's threads are those of the folder that have a message", async () => {
  const { write, list } = home();
  const prompt = '<user_input mode="act">Plan the coupons</user_input>';
  const manifests = {
    1: { cwd: '/code/my.shop', prompt },
    2: { cwd: '/code/blog', prompt },
    3: { cwd: '/code/my.shop' },
  };
  for (const [name, manifest] of Object.entries(manifests)) {
    write(`.cline/data/sessions/${name}/${name}.json`, manifest);
    write(`.cline/data/sessions/${name}/${name}.messages.json`, {});
  }
  expect(await list(clineSessions)).toEqual({ 1: 'Plan the coupons' });
});
