// Random histories against the real command. Each change is a file of its own, so that a lost one shows.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commit } from '../git/worktree-pair.ts';
import { landingOffice } from './landing-office.ts';

const seats = 3;
/** Two files named `*.rival` break the check, wherever each came from. */
const check = 'test "$(ls | grep -c rival)" -le 1';
const seeds = process.env.SEATMUX_TEST_SEEDS?.split(',').map(Number) ?? [1];

const weights = {
  edit: 5,
  commit: 3,
  rival: 1,
  clash: 1,
  personCommit: 2,
  drop: 2,
  amend: 1,
  switch: 1,
  pull: 1,
  update: 1,
  land: 4,
  race: 2,
  kill: 3,
  discard: 1,
  prune: 1,
};
const step = fc.record({
  kind: fc.oneof(...Object.entries(weights).map(([kind, weight]) => ({ arbitrary: fc.constant(kind), weight }))),
  seat: fc.nat(seats - 1),
  squash: fc.boolean(),
  /** How many git commands of the landing run before the kill or the person's commit. */
  moment: fc.nat(110),
});

test.each(seeds)('no work is lost and main always passes its check, with the seed %i', async (seed) => {
  const { boss, sh, root, home, script, setProject, act, gate, killSupervisor } = await landingOffice();
  setProject({ check });
  const pause = gate();
  await sh(`cat >"${root}/bin/git" <<'END'
#!/bin/sh
if [ -z "$IS_PERSON" ] && read -r moment 2>/dev/null <"$HOME/moment"; then
  echo >>"$HOME/count"
  if [ "$(wc -l <"$HOME/count")" -gt "$moment" ] && rm "$HOME/moment" 2>/dev/null; then ${pause.line}; fi
fi
exec ${await sh('command -v git')} "$@"
END
chmod +x "${root}/bin/git"`);
  const git = (line, cwd?) => sh(`export IS_PERSON=1; ${line}`, cwd);
  const filesOn = async (revision) => (await git(`git ls-tree --name-only ${revision}`)).split('\n');

  const tasks = [];
  for (let n = 0; n < seats; n++) tasks.push(await boss.run('x', { worktree: true, base: 'main' }));
  /** What has to exist, on main or in the worktree of the seat that wrote it. */
  const written = new Map<string, number | undefined>();
  const dropped = new Set<string>();
  let names = 0;
  const write = (seat, ending = '') => {
    const name = `${seat === undefined ? 'person' : 'seat'}-${names++}${ending}`;
    written.set(name, seat);
    return name;
  };
  /** The person's commits need no checkout of main, so that they can come at any moment. */
  const onMain = async (line) =>
    (await git('git branch --show-current')) === 'main'
      ? git(line)
      : git(`git checkout -q main; ${line}; git checkout -q side`);

  async function landing({ seat, squash, moment }, meanwhile?) {
    if (meanwhile) await sh(`rm -f "$HOME"/gate.* "$HOME/count"`);
    const started = await act(tasks[seat], 'land', { squash });
    if (meanwhile) {
      await sh(`echo ${moment} >"$HOME/next"; mv "$HOME/next" "$HOME/moment"`);
      const hasEnded = async () =>
        (await boss.call('wait', { ids: [started.invocation_id], wait_seconds: 0.05 })).all_finished;
      await expect.poll(async () => existsSync(join(home, 'gate.reached')) || (await hasEnded())).toBe(true);
      await sh('rm -f "$HOME/moment"');
      await meanwhile();
      pause.open();
    }
    const result = await boss.result(started);
    await expect.poll(() => git('find .git -name "*.lock"')).toBe('');
    const landings = await git(`git log --walk-reflogs --format=%gs main | grep -c ^seatmux || :`);
    expect(Number(landings) - landed, JSON.stringify(result)).toBe(result.landed ? 1 : 0);
    landed = Number(landings);
    if (result.status === 'failed')
      expect(['check_failed', 'merge_conflict'], JSON.stringify(result)).toContain(result.error.code);
    if (result.status !== 'succeeded') return;
    const files = await filesOn('main');
    for (const [name, author] of written) if (author === seat) expect(files).toContain(name);
  }
  let landed = 0;

  const inSeat = (seat, line) => git(`{ ${line}; } >/dev/null 2>&1 || :`, tasks[seat].cwd);
  const resolve = 'for name in $(git diff --name-only --diff-filter=U); do echo both >$name; git add $name; done';
  const steps = {
    edit: ({ seat }) => inSeat(seat, `echo x >${write(seat)}`),
    commit: ({ seat }) => inSeat(seat, commit(write(seat))),
    rival: ({ seat }) => inSeat(seat, `echo x >${write(seat, '.rival')}`),
    clash: ({ seat }) => inSeat(seat, `echo ${names++} >README.md`),
    pull: ({ seat, squash }) =>
      inSeat(seat, `git merge --no-edit ${squash ? '--no-commit' : ''} main || { ${resolve}; }`),
    personCommit: () => onMain(commit(write(undefined))),
    amend: () => onMain(`git commit -q --amend -m Amended-${names++}`),
    switch: () =>
      git('if [ "$(git branch --show-current)" = main ]; then git checkout -qB side; else git checkout -q main; fi'),
    async drop() {
      if ((await git('git rev-list --count main')) === '1') return;
      const [before, after] = [await filesOn('main'), await filesOn('main~')];
      await onMain('git reset -q --hard HEAD~');
      for (const name of before.filter((each) => !after.includes(each))) {
        // The person may land a seat's work again, so only their own files must stay away.
        if (name.startsWith('person')) dropped.add(name);
        written.delete(name);
      }
    },
    async update({ seat }) {
      await act(tasks[seat], 'update');
      await inSeat(seat, resolve);
    },
    land: landing,
    kill: (each) => landing(each, killSupervisor),
    race: (each) =>
      landing(each, async () => {
        const name = write(undefined);
        // Git refuses the person's commit while the landing holds the branch.
        const isOnMain = (await git('git branch --show-current')) === 'main';
        const apart = `export GIT_INDEX_FILE="$HOME/index"; old=$(git rev-parse main); git read-tree $old
          git update-index --add --cacheinfo 100644,$(echo x | git hash-object -w --stdin),${name}
          git update-ref refs/heads/main $(git commit-tree -p $old -m ${name} $(git write-tree)) $old`;
        await git(isOnMain ? `echo x >${name}; git add ${name}; git commit -qm ${name} ${name}` : apart).catch(
          async () => {
            written.delete(name);
            await git(`git rm -qf --ignore-unmatch ${name}; rm -f ${name}`);
          },
        );
      }),
    discard: ({ seat }) => boss.raw('worktree', { action: 'discard', invocation_id: tasks[seat].invocation_id }),
    prune: () => script(['prune']),
  };

  const [history] = fc.sample(fc.array(step, { minLength: 45, maxLength: 45 }), { seed, numRuns: 1 });
  for (const [index, each] of history.entries()) {
    const story = `after step ${index} of ${JSON.stringify(history.slice(0, index + 1).map(({ kind, seat }) => `${kind} ${seat}`))}`;
    if (!existsSync(tasks[each.seat].cwd))
      tasks[each.seat] = await boss.run('x', { session_id: tasks[each.seat].session_id });
    await steps[each.kind](each);

    const files = await filesOn('main');
    const isKept = ([name, seat]) =>
      files.includes(name) || (seat !== undefined && existsSync(join(tasks[seat].cwd, name)));
    expect(
      [...written].filter((entry) => !isKept(entry)),
      story,
    ).toEqual([]);
    expect(
      files.filter((name) => dropped.has(name)),
      story,
    ).toEqual([]);
    expect(await git('git status --porcelain; git grep -l "^<<<<<<<" main || :'), story).toBe('');
  }
  const everHeld = (await git('git log --walk-reflogs --format=%H main')).split('\n');
  for (const tip of everHeld)
    expect((await filesOn(tip)).filter((name) => name.includes('rival')).length).toBeLessThan(2);
  expect(landed).toBeGreaterThan(0);
});
