import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/sqlite.ts';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { office } from '../support/office.ts';

test("no log, export, prompt record, search or notification holds a secret, even another client's", async () => {
  // Neither value looks like a secret. Only the names of their variables mark them as secrets.
  const [ofBoss, ofSettings] = ['quince-and-medlar', 'sorrel-and-lovage'];
  const both = `${ofBoss} ${ofSettings}`;
  const { anotherBoss, configure, script, env, root, project, seatmuxHome } = await office();
  const alerts = join(root, 'alerts');
  configure({
    notify_command: ['sh', '-c', 'cat >>"$0"', alerts],
    providers: { scripted: { env: { DEPLOY_TOKEN: ofSettings } } },
  });
  const boss = await anotherBoss({ env: { ...env, SHOP_API_KEY: ofBoss } });

  const task = await boss.start(
    `Findable ${both} [[think ${both}]] [[run /bin/echo ${both}]] [[run /bin/echo ${both}]] [[ask ${both}? | ${both} | B]]
     [[say quince-\x1b[31mand\x1b[0m-medlar ${both}]] [[tty ${both}]] [[exit 3]]`,
    { title: both },
  );
  const answers = [{ decision: 'allow' }, { decision: 'deny', reason: both }, undefined];
  for (const answer of answers) {
    const { ids, questions } = await boss.prompt(task);
    await boss.call('answer_prompt', { ...ids, ...(answer ?? { answers: { [questions[0].question]: both } }) });
  }
  await boss.result(task);
  const { group_id } = await holdRound(boss, {
    title: both,
    cwd: project,
    members: membersNamed('ann', 'bob'),
    seats: ['ann', 'bob'],
    prompt: both,
    instructions: { ann: `[[say ${both}]]`, bob: `[[tty ${both}]] [[exit 3]]` },
  });

  const database = await Database.open(join(seatmuxHome, 'seatmux.db'));
  const decisions = await database.all('SELECT record FROM decisions');
  await database.writeScript(
    `CREATE TRIGGER faulty BEFORE UPDATE OF ended_at ON tasks WHEN new.ended_at BEGIN SELECT RAISE(FAIL, '${both}'); END`,
  );
  await database.close();
  await boss.run('x');
  const heard = () => (existsSync(alerts) ? readFileSync(alerts, 'utf8') : '');
  await expect.poll(() => heard().split('\n').length).toBeGreaterThan(3);

  const printed = async (...args) => (await script(args)).stdout;
  const texts = {
    log: readFileSync(join(seatmuxHome, 'logs/supervisor.log'), 'utf8'),
    notifications: heard(),
    decisions: JSON.stringify(decisions),
    search: await printed('search', 'Findable'),
    task: await printed('export', task.invocation_id),
    'task as JSON': await printed('export', task.invocation_id, '--json'),
    minutes: await printed('export', group_id, '--private'),
    'minutes as JSON': await printed('export', group_id, '--private', '--json'),
  };
  for (const [name, text] of Object.entries(texts)) {
    expect.soft(text, name).toContain('masked');
    expect.soft(text, name).not.toMatch(/medlar|lovage/);
  }
});

const asNobody = `
  const [socket, ...files] = process.argv.slice(1);
  process.setgroups([]);
  process.setgid(65534);
  process.setuid(65534);
  const reading = files.map((file) => require('fs/promises').readFile(file));
  const connecting = require('events').once(require('net').connect(socket), 'connect');
  Promise.allSettled([connecting, ...reading]).then((all) => {
    console.log(all.map(({ reason }) => reason?.code ?? 'reached').join(' '));
    process.exit();
  });`;

// Only root can become another user.
test.runIf(process.getuid() === 0)('another user reaches neither the socket nor the history', async () => {
  const { boss, root, home, project, seatmuxHome } = await office();
  for (const folder of [root, home, project, seatmuxHome]) chmodSync(folder, 0o755);
  await boss.run('x');
  const own = ['supervisor.sock', 'seatmux.db', 'seatmux.db-wal', 'seatmux.db-shm', 'logs/supervisor.log'];
  const paths = [...own.map((name) => join(seatmuxHome, name)), join(project, 'README.md')];
  const tried = async () => (await execa(process.execPath, ['-e', asNobody, ...paths])).stdout.split(' ');
  const shutOut = [...own.map(() => 'EACCES'), 'reached'];

  expect(await tried()).toEqual(shutOut);
  // Each file's own mode also keeps other users out.
  chmodSync(seatmuxHome, 0o755);
  expect(await tried()).toEqual(shutOut);
});
