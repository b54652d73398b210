import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureBundle, root } from '../../bin/bundle.js';

/**
 * Builds the command once, so that test files do not race to build it, and lays it out like the packed release. The
 * checkout's own command is slower: it checks every source file at start-up, and each supervisor and each sandboxed
 * command would do the same.
 */
export async function setup() {
  const install = join(dirname(await ensureBundle()), 'install');
  process.env.BUILT_SEATMUX = install;
  if (existsSync(install)) return;
  const draft = mkdtempSync(`${install}-`);
  mkdirSync(join(draft, 'bin'));
  copyFileSync(join(root, 'package.json'), join(draft, 'package.json'));
  for (const name of ['themes', 'skills', 'fixtures']) symlinkSync(join(root, name), join(draft, name));
  writeFileSync(join(draft, 'bin/package.json'), '{"type":"commonjs"}');
  writeFileSync(join(draft, 'bin/seatmux.js'), `require('../../start.cjs').start(${JSON.stringify(install)});\n`);
  renameSync(draft, install);
  await warmUp();
}

/** seatmux caches only the compiled code that its first run used, so make that run cover the common paths. */
async function warmUp() {
  const { plainOffice } = await import('./plain-office.ts');
  const { boss, [Symbol.asyncDispose]: close } = await plainOffice({ tier: 'auto' });
  try {
    const task = await boss.start('[[run ls]] [[run touch made]] [[write notes.md Notes]]', { worktree: true });
    await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
    await boss.result(task);
    await boss.result(await boss.call('worktree', { action: 'land', invocation_id: task.invocation_id }));
  } finally {
    await close();
  }
}
