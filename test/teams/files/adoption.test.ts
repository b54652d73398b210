import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyAdoption } from '../../../src/features/teams/files/adoption/apply.ts';
import { planAdoption } from '../../../src/features/teams/files/adoption/plan.ts';
import { turnLimits } from '../../../src/features/teams/files/adoption/prose-limits.ts';
import { mayWrite } from '../../../src/features/teams/files/limits.ts';
import { pages } from '../../../src/features/teams/files/pages.ts';
import { TeamFolder } from '../../../src/features/teams/files/team-folder.ts';
import { warningsOn } from '../../../src/features/teams/files/warnings.ts';
import { fixture } from '../../support/fixture.ts';
import { scratchTeam } from './scratch-team.ts';

const top = 'docs/collaboration';
const ai = `${top}/部门/AI工程部`;

/** The sample, with the pages of rules that a whole agent-team folder has, and a role that the catalogue lacks. */
async function wholeFolder() {
  const project = await scratchTeam('agent-team');
  const { write, read, team } = project;
  const rule = '做完以后把 `[回报]` 写入统筹部收件箱。';
  const row = '| 执行层 | AI工程部 | `ai` | 待登记 | 待登记 | 接模型 | 模型 | 其他 | 待启用 |\n';
  write(team.paths.table, `${read(team.paths.table).replace('| 审核层', `${row}$&`)}\n## 使用规则\n\n- ${rule}\n`);
  write(`${top}/任务交接模板.md`, '# 模板\n\n回报交给统筹。\n');
  write(`${top}/部门/测试部/把关报告/README.md`, '# 审核报告\n\n<!--\n## 我怎么查的\n-->\n');
  write('docs/agent-guide.md', `# 指南\n\n## 提交\n\n一次一件事。\n\n## 协作\n\n${rule}\n`);
  write(`${ai}/上岗引导.md`, '先运行 agent_team_read.py。\n');
  write(`${ai}/收件箱.md`, `# 收件箱\n\n> ${rule}\n\n<!-- 样子:\n## [回报] 某事\n-->\n\n## [待办] 换模型\n> 引文\n`);
  write(
    `${ai}/岗位说明.md`,
    `# AI工程部\n\n## 负责什么\n\n接模型,看统筹部收件箱回报。\n\n## 可写文件 / 目录\n\napp/ai/ 里的链路, evals/\n\n## 禁止写入\n\napp/ 的其余部分, .env 的内容, 客户数据\n\n## 回报\n\n- ${rule}\n\n## 我们的习惯\n\n周五不发版。\n`,
  );
  return project;
}

test('adopting makes the forms, rules and limits hold, loses no text, and is done once', async () => {
  const { team, everything, read } = await wholeFolder();
  const before = everything();
  expect((await warningsOn(team)).warnings).toEqual(Array(3).fill(expect.stringContaining('seatmux team adopt')));
  const plan = await planAdoption(team);
  expect(everything()).toEqual(before);
  expect(plan).toMatchObject({ mode: 'auto', manual: ['test'] });
  expect(plan.limits.find(({ department }) => department === 'ai')).toMatchObject({
    globs: { may: ['app/ai/', 'evals/'], mayNot: ['.env'] },
    unturned: ['app/ 的其余部分', '客户数据'],
  });

  await applyAdoption(team.files, plan.changes);
  const after = everything();
  expect(Object.values(after)).toEqual(expect.arrayContaining(Object.values(before)));
  const inUse = Object.entries(after).filter(([path]) => !path.includes('before-adopt'));
  expect(inUse.filter(([, text]) => /写入统筹部收件箱|agent_team|我怎么查的/.test(text))).toEqual([]);
  expect(read(team.paths.templates)).toBe(pages.zh.templates);
  expect(read(`${ai}/岗位说明.md`)).toMatch(/接模型[^]*客户数据[^]*周五不发版/);
  expect(read('docs/agent-guide.md')).toContain('一次一件事');
  expect(await team.inbox('ai')).toMatchObject([{ text: '## [待办] 换模型\n> 引文\n' }]);
  expect(await team.settings()).toEqual({ mode: 'auto', blindReviewAfter: 3 });
  expect(await team.department('test')).toMatchObject({ mode: 'manual', sessionId: 'window-7' });
  const [own, dev] = [await team.limitsOf('ai'), await team.limitsOf('dev')];
  const paths = ['app/ai/a.ts', 'app/b.ts', 'docs/spec.md'];
  expect([own, dev].map((limits) => paths.map((path) => mayWrite(limits, path)))).toEqual([
    [true, false, false],
    [true, true, false],
  ]);
  expect(await warningsOn(team)).toEqual({ warnings: [], faults: [] });
  expect((await planAdoption(team)).changes).toEqual([]);
});

test('a run that was cut off is finished by the next, wherever it stopped', async () => {
  const whole = await wholeFolder();
  const { changes } = await planAdoption(whole.team);
  for (const count of [1, Math.floor(changes.length / 2), changes.length - 2, changes.length - 1]) {
    const { team, everything } = await wholeFolder();
    const before = everything();
    await applyAdoption(team.files, changes.slice(0, count));
    await applyAdoption(team.files, (await planAdoption(team)).changes);
    expect(await warningsOn(team)).toEqual({ warnings: [], faults: [] });
    expect(Object.values(everything())).toEqual(expect.arrayContaining(Object.values(before)));
  }
});

test('a file that was saved after the changes were shown stops them all', async () => {
  const { team, write, everything } = await wholeFolder();
  const { changes } = await planAdoption(team);
  write(team.paths.readme, '# 新的说明\n');
  const before = everything();
  await expect(applyAdoption(team.files, changes)).rejects.toThrow('README.md: it has changed');
  expect(everything()).toEqual(before);
});

test('a folder that states no mode says that nothing is checked, until it is given one', async () => {
  const { team, write, read } = await scratchTeam('agent-team');
  write(team.paths.table, read(team.paths.table).replace(/- 会话创建模式.*\n/, ''));
  expect((await warningsOn(team)).warnings.join()).toContain('不检查任何写入');
  await applyAdoption(team.files, (await planAdoption(team, 'auto')).changes);
  expect((await team.settings()).mode).toBe('auto');
  await expect(planAdoption(team, 'manual')).rejects.toThrow('sets the session mode already');
});

test.each(['3', '5'])('a folder of format %s needs nothing, and its own edits stay', async (format) => {
  const { root, write } = await scratchTeam();
  rmSync(join(root, 'docs'), { recursive: true });
  cpSync(fixture(`formats/${format}/team`), root, { recursive: true });
  write(`${top}/departments/do/onboarding.md`, 'Ask Ann first.\n');
  const team = await TeamFolder.open(root);
  expect((await planAdoption(team)).changes).toEqual([]);
  expect(await warningsOn(team)).toEqual({ warnings: [], faults: [] });
});

test.each([
  ['lib/的代码，以及docs/api.md', '`keys/`、`*.pem`', ['lib/', 'docs/api.md'], ['keys/', '*.pem'], []],
  ['以及README.md, 说明.md', '', ['README.md', '说明.md'], [], []],
  ['src/, but not src/keys/, src/pay/', '', ['src/'], ['src/keys/', 'src/pay/'], []],
  ['代码, 产出/ 目录', '发布/发送一类的事', ['**', '产出/'], [], ['代码', '发布/发送一类的事']],
  [
    'docs/spec.md 的外观小节',
    'docs/spec.md 的范围',
    ['docs/spec.md'],
    [],
    ['docs/spec.md 的外观小节', 'docs/spec.md 的范围'],
  ],
  ['src/', 'lib/ except lib/ui/, ../up/', ['src/'], ['lib/'], ['lib/ except lib/ui/', '../up/']],
])('the prose "%s" and "%s" becomes globs where it names paths', (may, mayNot, mays, mayNots, unturned) => {
  expect(turnLimits({ may, mayNot }, { may: ['**'], mayNot: [] })).toMatchObject({
    globs: { may: mays, mayNot: mayNots },
    unturned,
  });
});
