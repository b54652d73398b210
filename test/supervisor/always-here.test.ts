import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { office } from '../support/office.ts';

async function inRoom(settings) {
  const opened = await office(settings);
  // A project is shown and listed by its real path.
  const [home, project] = [opened.home, opened.project].map((folder) => realpathSync(folder));
  const room = opened.room({ env: { ...opened.env, HOME: home } });
  return {
    ...opened,
    home,
    project,
    room,
    sh: shellOf(opened),
    projects: () => JSON.parse(readFileSync(opened.settingsFile, 'utf8')).projects,
    async always(command, folder) {
      const screen = await room.shows(new RegExp(`\\$ ${command} [^]*a always here`));
      expect(screen).toContain(`here: ${folder} ╯`);
      room.press('a');
    },
  };
}

test('always here allows the command now, where it waits already, and next time, in the whole repository', async () => {
  const { boss, room, sh, always, projects, project, home, decisions } = await inRoom();
  await sh('mkdir sub');
  const first = await boss.start('[[run /bin/echo hi]] [[result]]', { worktree: true, cwd: join(project, 'sub') });
  await boss.prompt(first);
  const second = await boss.start('[[run /bin/echo hi]]');
  await boss.prompt(second);
  const reader = await boss.start('[[run /bin/echo hi]]', { access: 'read' });
  await boss.prompt(reader);
  const elsewhere = await boss.start('[[run /bin/echo hi]]', { cwd: home });
  await room.shows('3 more waiting');

  await always('/bin/echo hi', project);
  expect(await room.shows(/1 more waiting[^]*y allow/)).not.toContain('always here');
  expect(projects()).toEqual({ [project]: { allow: ['/bin/echo hi'] } });
  expect((await boss.result(first)).output).toBe('hi\n');
  await boss.result(second);
  expect(await decisions(second)).toMatchObject([{ by: 'supervisor', reason: `projects.${project}.allow` }]);
  expect([await decisions(reader), await decisions(elsewhere)]).toEqual([[], []]);
  expect((await boss.run('[[run /bin/echo hi]] [[result]]')).output).toBe('hi\n');

  room.press('n');
  await always('/bin/echo hi', '~');
  await room.shows('Always allowed in ~');
  expect(projects()[home]).toEqual({ allow: ['/bin/echo hi'] });
});

test("a boss's check joins the innermost project, by its own name, and a broken file is left alone", async () => {
  const settings = { projects: { '~': {}, '~/inner': { allow: ['make'] } } };
  const { boss, room, sh, always, projects, home, settingsFile } = await inRoom(settings);
  await sh('mkdir -p inner/deep', home);
  const checked = { cwd: join(home, 'inner/deep'), check: '/bin/echo fine' };
  const task = await boss.start('x', checked);
  const good = readFileSync(settingsFile, 'utf8');
  writeFileSync(settingsFile, '{ broken');
  await room.shows('Broken settings');
  await always('/bin/echo fine', '~/inner');
  await room.shows('Your answer was not accepted');
  expect(readFileSync(settingsFile, 'utf8')).toBe('{ broken');

  writeFileSync(settingsFile, good);
  await room.hides('Broken settings');
  await always('/bin/echo fine', '~/inner');
  await room.shows('Always allowed in ~/inner');
  expect(projects()).toEqual({ '~': {}, '~/inner': { allow: ['make', '/bin/echo fine'] } });
  expect((await boss.run('x', checked)).check.output).toContain('fine');
  expect((await boss.result(task)).check.exit_code).toBe(0);
});

test('a boss cannot allow for good', async () => {
  const { boss } = await office();
  const { ids } = await boss.prompt(await boss.start('[[run /bin/echo hi]]'));
  expect((await boss.refusal('answer_prompt', { ...ids, decision: 'allow', always: true })).code).toBe(
    'invalid_argument',
  );
});
