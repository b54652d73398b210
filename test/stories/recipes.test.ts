// The README's recipes, typed into a shell on a terminal, with the real Codex and Claude Code in the tier `sandbox`.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellWord } from '../../src/text/shell-word.ts';
import { shellOf } from '../git/shell.ts';
import { builtCommand } from '../support/command.ts';
import { office } from '../support/office.ts';
import { prepareOrdinaryProject } from '../support/ordinary-task.ts';
import { openTerminal } from '../support/terminal.ts';

const readme = readFileSync(new URL('../../README.md', import.meta.url), 'utf8');
const fixSum = '[[run echo "exports.sum = (a, b) => a + b;" > src/sum.js]]';

/** A project whose `npm test` fails until `fixSum` has run. `scriptFor` plays the model, from each brief. */
async function kitchen(scriptFor: (brief: string) => string) {
  const opened = await office({ tier: 'sandbox' });
  const { env, project, root, model } = opened;
  prepareOrdinaryProject(opened);
  writeFileSync(join(root, 'bin/seatmux'), `#!/bin/sh\nexec ${builtCommand.map(shellWord).join(' ')} "$@"\n`, {
    mode: 0o755,
  });
  model.scriptFor = scriptFor;
  return {
    ...opened,
    sh: shellOf(opened),
    async cook(heading: string) {
      const [section] = new RegExp(`### ${heading}[^]*?\\n##`).exec(readme);
      const recipe = [...section.matchAll(/```sh\n([^]*?)```/g)].map(([, lines]) => lines).join('');
      const shell = openTerminal(['/bin/sh', '-ec', recipe], { env, cwd: project, columns: 160, rows: 400 });
      expect((await shell.exited).exitCode, shell.text()).toBe(0);
      return shell.text();
    },
  };
}

test('a second opinion reads the uncommitted change, prints its review and edits nothing', async () => {
  const { project, sh, cook } = await kitchen(() => `${fixSum} [[run git diff HEAD]] [[result]]`);
  writeFileSync(join(project, 'src/sum.js'), 'exports.sum = (a, b) => a * b;\n');
  await sh('git add .');

  expect(await cook('A second opinion')).toContain('+exports.sum = (a, b) => a * b;');
  expect(await sh('git diff')).toBe('');
});

test('a feature that fails its check and then its review is fixed twice, and lands', async () => {
  const turns = [
    '[[run echo draft > coupons.js]] [[say Added coupons.]]',
    `${fixSum} [[say Fixed the test.]]`,
    '[[say coupons.js is only a draft.\nVerdict: fail]]',
    '[[run echo finished > coupons.js]] [[say Finished it.]]',
    '[[say Verdict: pass]]',
  ];
  const played = new Map();
  const { sh, cook } = await kitchen((brief) =>
    (played.has(brief) ? played : played.set(brief, turns.shift())).get(brief),
  );

  // The project's test now needs an ignored package.
  await sh(`mkdir node_modules; touch node_modules/tax.js; echo node_modules >.gitignore
    echo "require('tax');" >>test/sum.test.js; git add -A; git commit -qm Tax`);

  expect(await cook('A feature')).toMatch(/landed on main/i);
  expect(turns).toEqual([]);
  expect(await sh('git show main:coupons.js')).toBe('finished');
  expect(await sh('git status --short')).toBe('');
});

test("an overnight chain lands both steps, and the second builds on the first's work", async () => {
  const { sh, cook } = await kitchen((brief) =>
    brief.includes('search box')
      ? '[[run cp endpoint.js box.js]] [[say The box is there.]]'
      : `${fixSum} [[run echo search > endpoint.js]] [[say The endpoint is there.]]`,
  );

  expect(await cook('An overnight chain')).toMatch(/waits for other work[^]*The endpoint is there[^]*The box is there/);
  expect(await sh('git show main:box.js')).toBe('search');
  expect(await sh('git log -2 --format=%s')).toMatch(/^Add a search box.*\nAdd a search endpoint/);
});
