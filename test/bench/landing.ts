import assert from 'node:assert/strict';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellOf } from '../git/shell.ts';
import { plainOffice } from '../support/plain-office.ts';
import { interleaved } from './measure.ts';

const [folders, filesInAFolder] = [500, 100];

/** Both sides merge a new file and an edit into a checked-out branch that has gained a commit since the work began. */
export async function* largeLanding() {
  await using office = await plainOffice({ tier: 'full' });
  const { boss, project } = office;
  const sh = shellOf(office);
  for (let folder = 0; folder < folders; folder++) {
    mkdirSync(join(project, `src/${folder}`), { recursive: true });
    for (let file = 0; file < filesInAFolder; file++)
      writeFileSync(join(project, `src/${folder}/${file}.js`), `export const name = '${folder}/${file}';\n`);
  }
  await sh('git config gc.auto 0; git add -A; git commit -qm Files; git repack -adq');
  // Making a worktree of this size takes seconds, so each side keeps one.
  const own = join(office.root, 'own-worktree');
  await sh(`git worktree add -q -b own '${own}'`);
  let task = await boss.run('x', { worktree: true });

  let round = 0;
  async function prepare(side: string) {
    const name = `new-${++round}`;
    if (side === 'ours')
      task = await boss.run(`[[write ${name} new]] [[write src/0/0.js ${name}]]`, { session_id: task.session_id });
    else
      await sh(
        `git merge -q main; echo ${name} | tee ${name} >src/1/0.js; git add ${name} src/1/0.js; git commit -qm Work`,
        own,
      );
    await sh(`echo ${round} >>README.md; git commit -qm Other README.md`);
  }
  const hasArrived = () => assert.ok(existsSync(join(project, `new-${round}`)));
  for (const check of [undefined, 'true']) {
    const land = () => boss.call('worktree', { action: 'land', invocation_id: task.invocation_id, check });
    const sides = {
      ours: () => land().then(boss.result).then(hasArrived),
      baseline: () => sh('git merge -q --no-edit own').then(hasArrived),
    };
    const name = `\`land\` with 50,000 files, ${check ? 'with a check that does nothing' : 'without a check'} / \`git merge\``;
    yield await interleaved(name, 3, sides, prepare);
  }
}
