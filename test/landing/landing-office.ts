import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { shellOf } from '../git/shell.ts';
import { state } from '../git/worktree-pair.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';

/** An office whose seats work in worktrees. `cues` say what a seat does when it is asked to fix a landing. */
export async function landingOffice({ tier = 'full', cues = [] } = {}) {
  const opened = await office();
  const { boss, configure, project, home, root } = opened;
  const cuesFile = join(root, 'cues.json');
  writeFileSync(cuesFile, JSON.stringify(cues));
  const env = cues.length > 0 ? { SCRIPTED_SEAT_CUES: cuesFile } : {};
  const setProject = (own, more = {}) =>
    configure({ providers: { scripted: { tier, env } }, projects: { [project]: own }, ...more });
  setProject({});
  const sh = shellOf(opened);
  const call = ({ invocation_id }, action, more) => ['worktree', { action, invocation_id, ...more }];
  const act = (task, action, more = {}) => boss.call(...call(task, action, more));
  const land = async (task, more = {}) => boss.result(await act(task, 'land', more));

  return {
    ...opened,
    ...{ sh, act, land, setProject },
    inWorktree: (command, more = {}) =>
      boss.run(`[[run ${command}]] [[say Status: done]]`, { worktree: true, title: 'The work', ...more }),
    refused: (task, action, more = {}) => boss.refusal(...call(task, action, more)),
    listed: async () => (await boss.call('worktree', { action: 'list' })).worktrees,
    hook(name, script, folder = join(project, '.git/hooks')) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    },
    /** Runs a landing that must fail and must change nothing. Returns its result. */
    async failure(task, more = {}) {
      const look = async () => [await sh(`${state}; git worktree list`), await sh(state, task.worktree.path)];
      const untouched = await look();
      const result = await land(task, more);
      expect([result.status, result.landed, await look()]).toEqual(['failed', undefined, untouched]);
      return result;
    },
    /** `line` is a shell command that pauses a hook, a filter or a check until the test calls `open`. */
    gate(name = 'gate') {
      const path = join(home, name);
      return {
        line: `{ touch '${path}.reached'; until [ -e '${path}.open' ] || [ ! -d '${home}' ]; do sleep 0.05; done; }`,
        reached: () => expect.poll(() => existsSync(`${path}.reached`)).toBe(true),
        open: () => writeFileSync(`${path}.open`, ''),
      };
    },
    async killSupervisor() {
      const pid = await opened.supervisorPid();
      process.kill(pid, 'SIGKILL');
      await untilGone([pid]);
    },
  };
}
