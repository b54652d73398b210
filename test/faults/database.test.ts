import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/sqlite.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { stopSupervisor } from '../support/supervisor.ts';

spawnMcpServers();

const pageBytes = 4096;

async function officeWithHistory() {
  const opened = await office();
  const earlier = await opened.boss.run('[[say earlier]]');
  await stopSupervisor(opened);
  const path = join(opened.seatmuxHome, 'seatmux.db');
  const setAside = () =>
    readdirSync(opened.seatmuxHome)
      .filter((name) => /damaged.*\.db$/.test(name))
      .sort()
      .map((name) => join(opened.seatmuxHome, name));

  async function query(sql: string) {
    const database = await Database.open(path);
    return database.one(sql).finally(() => database.close());
  }
  function spoil(change: (bytes: Buffer) => Buffer) {
    const bytes = change(readFileSync(path));
    writeFileSync(path, bytes);
    return bytes;
  }
  async function spoilTable(name: string) {
    const { rootpage } = await query(`SELECT rootpage FROM sqlite_schema WHERE name = '${name}'`);
    return spoil((bytes) => bytes.fill(0xff, (rootpage - 1) * pageBytes, rootpage * pageBytes));
  }
  return { ...opened, earlier, path, setAside, query, spoil, spoilTable };
}

test.for([
  ['its header is overwritten', ({ spoil }) => spoil((bytes) => bytes.fill('x', 0, 100))],
  ['it is cut short', ({ spoil }) => spoil((bytes) => bytes.subarray(0, 3 * pageBytes + 10))],
  ['a table that start-up reads is overwritten', ({ spoilTable }) => spoilTable('inbox')],
  [
    'a record is garbled in a sound page',
    ({ query, path }) => query(`INSERT INTO cooldowns VALUES ('{"provi#')`).then(() => readFileSync(path)),
  ],
])('a database is set aside byte for byte, and work goes on, when %s', async ([, damage]) => {
  const opened = await officeWithHistory();
  const bytes = await damage(opened);
  expect((await opened.boss.run('[[say anew]]')).output).toBe('anew');
  const [aside, ...more] = opened.setAside();
  expect(more).toEqual([]);
  expect(readFileSync(aside).equals(bytes)).toBe(true);
  expect(readFileSync(join(opened.seatmuxHome, 'logs/supervisor.log'), 'utf8')).toContain(aside);
});

test('damage that is met later is named, lets a running task deliver, and is set aside at the next start', async () => {
  const opened = await officeWithHistory();
  const { boss, earlier, script, setAside, spoilTable } = opened;
  await spoilTable('decisions_by_task');
  const running = await boss.start('[[ask Go? | A | B]] [[say not lost]]');
  const prompt = await boss.prompt(running);

  expect((await script(['show', earlier.invocation_id])).stderr).toMatch(/is damaged[^]*seatmux stop/);
  expect((await script(['status'])).stderr).toMatch(/warning: The history in .* is damaged/);
  await boss.call('answer_prompt', { ...prompt.ids, answers: { 'Go?': 'A' } });
  expect((await boss.result(running)).output).toBe('not lost');

  await stopSupervisor(opened);
  expect((await boss.run('[[say anew]]')).output).toBe('anew');
  expect(readFileSync(setAside()[0]).includes('[[say earlier]]')).toBe(true);
  expect((await script(['doctor'], { env: { ...opened.env, PATH: '/usr/bin:/bin' } })).stdout).toContain(setAside()[0]);
});

test('a second damaged database does not replace the first', async () => {
  const opened = await officeWithHistory();
  for (const text of ['first', 'second']) {
    writeFileSync(opened.path, text.repeat(100));
    await opened.boss.call('list');
    await stopSupervisor(opened);
  }
  expect(opened.setAside().map((path) => readFileSync(path, 'utf8'))).toEqual([
    'first'.repeat(100),
    'second'.repeat(100),
  ]);
});

test('a database from a newer release is not taken for a damaged one, even where its schema cannot be read', async () => {
  const { boss, path, query, setAside, spoil } = await officeWithHistory();
  await query('PRAGMA user_version = 999');
  const bytes = spoil((old) => Buffer.from(old.toString('latin1').replace('TABLE inbox (', 'TABLE inbox ?'), 'latin1'));
  expect((await boss.refusal('list')).message).toContain('newer seatmux');
  expect(setAside()).toEqual([]);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});
