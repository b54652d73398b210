// What the agent CLIs keep and list: their threads, their running processes and their models.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleaned } from '../../src/features/members/kept-models.ts';
import { wordSchema } from '../../src/protocol/arguments.ts';
import { modelListSchema } from '../../src/protocol/models.ts';
import { claudeSessions } from '../../src/providers/sessions/claude.ts';
import { clineSessions } from '../../src/providers/sessions/cline.ts';
import { geminiSessions } from '../../src/providers/sessions/gemini.ts';
import { allPages } from '../../src/providers/sessions/pages.ts';
import { piSessions } from '../../src/providers/sessions/pi.ts';
import { registrationsIn } from '../../src/providers/sessions/pid-files.ts';
import { modelsIn as acpModels } from '../../src/providers/wire/acp/models.ts';
import { Settings } from '../../src/providers/wire/acp/settings.ts';
import { listModels } from '../../src/providers/wire/app-server/models.ts';
import { placementOf } from '../../src/providers/wire/app-server/sandbox-exit.ts';
import { modelsIn as piModels } from '../../src/providers/wire/pi-rpc/models.ts';
import { modelsIn as claudeModels } from '../../src/providers/wire/stream-json/models.ts';
import { damaged } from './near-misses.ts';
import { scratchFolder } from './scratch-folder.ts';
import { runs } from './typing.ts';

const { root, write } = scratchFolder();
const place = { cwd: '/shop', realCwd: '/shop', env: { HOME: root } };
const id = '01234567-89ab-cdef-0123-456789abcdef';
write('.gemini/projects.json', JSON.stringify({ projects: { '/shop': 'shop' } }));
write(`.cline/data/sessions/${id}/${id}.messages.json`);

const threadFiles = {
  claude: {
    sessions: claudeSessions,
    path: `.claude/projects/-shop/${id}.jsonl`,
    header: { type: 'user', isMeta: true, cwd: '/shop', message: { content: 'Caveat' } },
    said: (text) => ({ type: 'user', cwd: '/shop', message: { content: [{ type: 'image' }, { text }] } }),
  },
  pi: {
    sessions: piSessions,
    path: `.pi/agent/sessions/--shop--/2026_${id}.jsonl`,
    header: { type: 'session', cwd: '/shop' },
    said: (text) => ({ message: { role: 'user', content: [{ text }] } }),
  },
  gemini: {
    sessions: geminiSessions,
    path: '.gemini/tmp/shop/chats/session-1-01234567.jsonl',
    header: { sessionId: id, kind: 'main' },
    said: (text) => ({ type: 'user', content: [{ text: '<session_context>' }, { text }] }),
  },
};

async function firstWords(sessions) {
  const threads = await sessions.list(place);
  return Promise.all(threads.map(async (thread) => [thread.id, await thread.firstWords()]));
}

const words = fc.oneof(fc.constantFrom('修复', 'a\r\nb', '\u2028', '"}'), fc.string()).map((text) => `Fix ${text}`);
/** A line that a crash cut off. */
const torn = (value: object) =>
  fc.nat().map((cut) => JSON.stringify(value).replace(/./g, (mark, at, all) => (at < cut % all.length ? mark : '')));

test.for(Object.entries(threadFiles))(
  "the first words of a thread of %s's are found past torn lines, and a damaged file fails no list",
  async ([, { sessions, path, header, said }]) => {
    const noise = fc.array(fc.oneof(torn(said('Torn')), fc.constantFrom('', 'null', '[]', '\0\0')), { maxLength: 3 });
    const ending = fc.constantFrom('\n', '\r\n');
    await fc.assert(
      fc.asyncProperty(noise, words, ending, damaged([header, said('Fix')]), async (junk, text, end, entries) => {
        const [first, ...later] = [header, said(text), said('Later')].map((entry) => JSON.stringify(entry));
        write(path, [first, ...junk, ...later].join(end));
        expect(await firstWords(sessions)).toEqual([[id, text]]);
        write(path, entries.map((entry) => JSON.stringify(entry)).join(end));
        for (const [, found = ''] of await firstWords(sessions)) expect(found).toBeTypeOf('string');
      }),
      { numRuns: runs / 2 },
    );
  },
);

test("a damaged file neither lists another folder's thread of Cline's, nor names a process that it does not hold", async () => {
  const fileOf = (sample) => fc.oneof(damaged(sample).map(JSON.stringify), torn(sample));
  const manifest = fc
    .constantFrom('/shop', '/other')
    .chain((cwd) => fileOf({ cwd, prompt: '<user_input>Fix</user_input>' }));
  await fc.assert(
    fc.asyncProperty(manifest, fileOf({ pid: 7, sessionId: id, procStart: '9' }), async (text, note) => {
      write(`.cline/data/sessions/${id}/${id}.json`, text);
      const [[, found]] = await firstWords(clineSessions);
      if (/"\/shop".*Fix.*\}/.test(text)) expect(found).toBe('Fix');
      if (!text.includes('/shop')) expect(found).toBeUndefined();
      write('running/7.json', note);
      for (const { pid, sessionId } of await registrationsIn(`${root}/running`))
        expect([Number.isInteger(pid), JSON.parse(note)]).toMatchObject([true, { pid, sessionId }]);
    }),
    { numRuns: runs / 2 },
  );
});

test('a list in pages ends wherever its cursors lead, and no page is read twice', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(undefined, '', '1', '2', '3'), { minLength: 4 }), async (next) => {
      const pages = await allPages(async (cursor = '0') => [[cursor], next[cursor]]);
      expect(pages).toEqual([...new Set(pages)]);
      expect([undefined, '', ...pages]).toContain(next[pages.at(-1)]);
    }),
  );
});

test("a command that asks to leave Codex's sandbox never counts as inside, however the log is damaged", async () => {
  const entry = (payload) => JSON.stringify({ type: 'response_item', payload });
  const leaving = fc.constantFrom(
    entry({ call_id: 'own', arguments: '{"sandbox_permissions":"require_escalated"}' }),
    entry({ call_id: 'script', name: 'exec', input: 'run({ sandbox_permissions: "require_escalated" })' }),
  );
  const other = { type: 'response_item', payload: { call_id: 'other', arguments: '{}', output: 'Done' } };
  const noise = fc.array(fc.oneof(damaged(other).map(JSON.stringify), torn(other)), { maxLength: 3 });
  const placed = (lines) => {
    const request = async (_method, _params, schema) =>
      schema.parse({ thread: { path: '/log' }, stdout: lines.join('\n') });
    return placementOf({ request }, { threadId: 'thread', itemId: 'own' });
  };
  await fc.assert(
    fc.asyncProperty(noise, leaving, fc.constantFrom(0, 0, 20), noise, async (before, line, cut, after) => {
      expect(await placed([...before, line.slice(cut), ...after])).not.toBe('inside');
      expect(await placed([...before, entry({ call_id: 'own', arguments: '{}' }), ...after])).toBe('inside');
    }),
  );
});

const modelLists = {
  'Claude Code': [
    (names) => ({ models: names.map((value) => ({ value, supportedEffortLevels: ['low'] })) }),
    claudeModels,
  ],
  Codex: [
    (names) => ({ data: names.map((model) => ({ model, supportedReasoningEfforts: [{ reasoningEffort: 'low' }] })) }),
    // The connection refuses a reply that does not fit its schema.
    (reply) =>
      listModels({ request: async (_method, _params, schema) => schema.safeParse(reply).data ?? { data: [] } }),
  ],
  Pi: [
    (names) => ({
      models: names.map((name) => ({ provider: name.split('/')[0], id: name.split('/')[1], reasoning: true })),
    }),
    piModels,
  ],
  'an ACP agent': [
    (names) => ({
      configOptions: [
        { id: 'model', category: 'model', currentValue: 'a/b', options: names.map((value) => ({ value })) },
      ],
    }),
    (reply) => acpModels(new Settings({}, 'thread', reply), {}),
  ],
};

test.for(Object.entries(modelLists))(
  'of the models that %s lists, exactly those that a task could name are offered',
  async ([, [listing, read]]) => {
    const good = ['a/b', 'a/B-4.5[1m]', 'x/模型'];
    const names = fc.array(fc.constantFrom(...good, '--flag/x', 'a/\x1b[2J', 'a/\u202eb', `a/${'b'.repeat(200)}`));
    await fc.assert(
      fc.asyncProperty(names, damaged(listing(good)), async (listed, reply) => {
        const offered = cleaned(await read(listing(listed))).map(({ model }) => model);
        expect(offered).toEqual([...new Set(listed.filter((name) => good.includes(name)))]);
        const { models } = modelListSchema.parse({ models: cleaned(await read(reply)), efforts: [] });
        for (const { model } of models) wordSchema.parse(model);
      }),
    );
  },
);
