import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSubmodule } from '../git/shell.ts';
import { commit } from '../git/worktree-pair.ts';
import { socketClient } from '../support/socket-client.ts';
import { landingOffice } from './landing-office.ts';

const log = 'git log --format=%s main';

test('work lands as one commit after its check, and the worktree goes on from there', async () => {
  const { boss, sh, inWorktree, act, land, listed, json } = await landingOffice();
  const task = await inWorktree('echo one >a', { check: 'test -f a' });
  await sh(`${commit('theirs')}; echo edit >>theirs`);
  expect(await listed()).toMatchObject([
    {
      provider: 'scripted',
      outcome: 'passed',
      lines_added: 1,
      lines_removed: 0,
      cost_usd: 0.001,
      commits_behind: 1,
      would_conflict: false,
    },
  ]);

  const started = await act(task, 'land');
  const [result] = (await boss.call('wait', { ids: [started.invocation_id] })).updates;
  expect(result).toMatchObject({
    invocation_id: started.invocation_id,
    outcome: 'passed',
    landed: { branch: 'main', commit: await sh('git rev-parse main') },
    check: { command: 'test -f a', exit_code: 0 },
    files_changed: ['a'],
  });
  expect(result.warnings).toBeUndefined();
  expect(await sh(`${log}; cat a; git status --porcelain; git worktree list | wc -l`)).toMatch(
    /^The work\ntheirs\nStart\none\n M theirs\n *2$/,
  );
  expect(await json('show', started.invocation_id)).toMatchObject({ landed: result.landed });
  expect(await listed()).toMatchObject([{ state: 'clean', commits_behind: 0, invocation_id: task.invocation_id }]);
  expect((await boss.call('wait')).reason).toBe('nothing_pending');

  const again = await land(task);
  expect([again.status, again.landed, again.warnings]).toEqual([
    'succeeded',
    undefined,
    [expect.stringContaining('nothing to land')],
  ]);
  await boss.run('[[run cat theirs >>a]]', { session_id: task.session_id });
  await land(task);
  expect(await sh('cat a')).toBe('one\nx');
});

test('a check that passed on the old base stops the landing when main has changed under it', async () => {
  const { sh, inWorktree, failure, act } = await landingOffice();
  await sh(commit('lib.sh', '"old() { :; }"'));
  const task = await inWorktree('echo ". ./lib.sh; old" >use.sh', { check: 'sh use.sh' });
  await sh(commit('lib.sh', '"new() { :; }"'));
  expect(await failure(task)).toMatchObject({
    outcome: 'failed',
    error: { code: 'check_failed', message: expect.stringMatching(/old: .*not found/) },
    check: { exit_code: 127 },
  });
  await failure(task, { force: true });
  expect((await act(task, 'merge')).warnings).toEqual([
    expect.stringContaining('main has moved by 1 commit'),
    expect.stringContaining('No git hook ran'),
  ]);
});

test("the check is the argument, else the project's, else the task's, and runs in its own folder", async () => {
  const { sh, project, inWorktree, failure, setProject } = await landingOffice();
  await sh(`mkdir sub; ${commit('sub/here')}`);
  const task = await inWorktree('touch a', { cwd: join(project, 'sub'), check: 'echo task *; false' });
  const output = async (more = {}) => (await failure(task, more)).check.output;
  expect(await output()).toBe('task a here\n');
  setProject({ check: 'echo project *; false' });
  expect(await output()).toBe('project README.md sub\n');
  expect(await output({ check: 'echo argument *; false' })).toBe('argument a here\n');
});

test('with no check it says so, and unfinished work needs force', async () => {
  const { boss, act, land, refused } = await landingOffice();
  const task = await boss.run('[[write a x]] [[say Status: partial]]', { worktree: true });
  expect(await refused(task, 'land')).toMatchObject({
    code: 'unfinished_work',
    next: expect.stringContaining('force'),
  });
  expect(await land(task, { force: true })).toMatchObject({
    outcome: 'unchecked',
    warnings: [expect.stringContaining('incomplete'), expect.stringContaining('landed unchecked')],
  });

  const failed = await boss.run('[[write b x]]', { worktree: true, check: 'false' });
  expect((await refused(failed, 'merge', { check: 'true' })).message).toContain('takes no check');
  expect((await act(failed, 'merge')).warnings).toContainEqual(expect.stringContaining('check failed'));
});

test("a conflict, or the person's own edit, is named and changes nothing", async () => {
  const { sh, inWorktree, failure, listed } = await landingOffice();
  const task = await inWorktree('echo ours >README.md; touch fine');
  await sh('echo theirs >README.md');
  const blocked = await failure(task, { attempts: 3 });
  expect(blocked).toMatchObject({
    conflicts: ['README.md'],
    error: { message: expect.stringContaining('uncommitted') },
  });
  await sh('git commit -qam Theirs');
  expect(await listed()).toMatchObject([{ would_conflict: true }]);
  expect(await failure(task)).toMatchObject({ conflicts: ['README.md'], error: { code: 'merge_conflict' } });
});

test("a seat's commits are kept under a merge commit, or squashed if the argument or the project says so", async () => {
  const { sh, inWorktree, land, listed, setProject } = await landingOffice();
  await land(await inWorktree(`${commit('a')}; touch loose`));
  expect(await sh('git log --first-parent --format=%s; git log --format=%s main^2')).toBe(
    'Merge "The work"\nStart\nThe work\na\nStart',
  );
  setProject({ land: { squash: true } });
  const message = `-m "it's" $(touch ran)\n\n# 说明`;
  await land(await inWorktree(`${commit('b')}; ${commit('c')}`), { message });
  expect(await sh('git log -1 --format=%B; git log -1 --format=%P | wc -w')).toMatch(/\(touch ran\)\n\n# 说明\n\n *1$/);
  await land(await inWorktree(commit('d')), { squash: false, message: 'Kept' });
  expect(await sh('git log -1 --format=%s main; git log -1 --format=%s main^2')).toBe('Kept\nd');
  expect((await listed()).map(({ state }) => state)).toEqual(['clean', 'clean', 'clean']);
});

test("the person's hooks run, also from an ignored folder, and a seat's copy of them does not", async () => {
  const { sh, project, inWorktree, land, failure, hook } = await landingOffice();
  const folder = join(project, '.husky/_');
  await sh(`${commit('.gitignore', '_')}; git config core.hooksPath .husky/_`);
  const task = await inWorktree(`echo messy >a; mkdir -p .husky/_; echo exit 0 >.husky/_/pre-commit`);
  hook('pre-commit', 'echo "lint: a is messy"; exit 3', folder);
  expect((await failure(task)).error).toEqual({ code: 'hook_refused', message: expect.stringContaining('a is messy') });

  hook('pre-commit', 'echo tidy >a; git add a; echo unstaged >a', folder);
  hook('commit-msg', 'grep -q ^feat: "$1" && echo "Reviewed: yes" >>"$1"', folder);
  hook('post-merge', 'git diff --name-only ORIG_HEAD HEAD >"$HOME/merged"', folder);
  expect((await failure(task)).error.code).toBe('hook_refused');
  hook('reference-transaction', '! grep -q refs/heads/main', folder);
  expect((await failure(task, { message: 'feat: a' })).error.code).toBe('hook_refused');

  hook('reference-transaction', 'true', folder);
  expect((await land(task, { message: 'feat: a', check: 'grep tidy a' })).outcome).toBe('passed');
  expect(await sh('git log -1 --format=%B; cat a "$HOME/merged"')).toBe('feat: a\nReviewed: yes\n\ntidy\na');
  expect(await sh('cat a; git status --porcelain', task.cwd)).toBe('tidy');
});

test('every commit that a landing makes is signed, and a key that fails is no hook', async () => {
  const { sh, inWorktree, land, failure } = await landingOffice();
  const task = await inWorktree(`${commit('a')}; touch loose`);
  await sh('git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$HOME/key"');
  expect((await failure(task)).error.code).toBe('git_failed');
  await sh('ssh-keygen -q -t ed25519 -N "" -f "$HOME/key"');
  await land(task);
  expect(await sh('for each in main main^2; do git cat-file commit $each | grep -c ^gpgsig; done')).toBe('1\n1');
});

test('the result is checked with its copies and set-up, which never land, and a missing set-up is pointed to', async () => {
  const { sh, inWorktree, land, failure, setProject, hook } = await landingOffice();
  await sh(
    `${commit('.gitignore', 'node_modules')}; mkdir node_modules; touch node_modules/tool; echo secret >.env.local`,
  );
  const check = 'test -f node_modules/tool';
  const bare = await inWorktree('touch a', { check });
  const hint = expect.stringMatching(/lacks the ignored node_modules .*worktree\.setup/);
  expect([bare.warnings, (await failure(bare)).warnings]).toEqual([0, 1].map(() => expect.arrayContaining([hint])));

  setProject({ worktree: { copy: ['.env*'], setup: 'mkdir node_modules; touch node_modules/tool built' } });
  const task = await inWorktree(commit('b'), { check: `${check} -a -f built && grep secret .env.local` });
  hook('pre-commit', 'git add -A');
  expect((await failure(task)).error.message).toContain('.env.local, built');
  hook('pre-commit', 'true');
  expect((await land(task)).outcome).toBe('passed');
  expect(await sh('git log --name-only --format= main | xargs')).toBe('b .gitignore README.md');
});

test('a landing starts again when the branch moves or goes back during its check', async () => {
  const { boss, sh, inWorktree, act, gate, refused } = await landingOffice();
  await sh(commit('dropped'));
  const task = await inWorktree('touch a');
  const { line, reached, open } = gate();
  const started = await act(task, 'land', { check: `echo * >>"$HOME/seen"; ${line}` });
  await reached();
  for (const action of ['land', 'merge', 'update', 'discard'])
    expect((await refused(task, action)).message).toContain(`landing ${started.invocation_id}`);
  expect((await boss.refusal('start_agent', { prompt: 'x', session_id: task.session_id })).code).toBe('seat_busy');
  await sh('git reset -q --hard HEAD~');
  open();
  await boss.result(started);
  expect(await sh(`cat "$HOME/seen"; ${log}`)).toBe('README.md a dropped\nREADME.md a\nThe work\nStart');
});

test('landings take turns on a branch and take no slot, and a cancel ends one that waits or checks', async () => {
  const { boss, sh, inWorktree, act, gate, setProject } = await landingOffice();
  const tasks = [await inWorktree('touch a'), await inWorktree('touch b'), await inWorktree('touch c')];
  setProject({}, { max_running: 1 });
  const { line, reached } = gate();
  const checking = await act(tasks[0], 'land', { check: line });
  await reached();
  const [waiting, last] = [await act(tasks[1], 'land'), await act(tasks[2], 'land')];
  expect([waiting.status, (await boss.run('x')).status]).toEqual(['queued', 'succeeded']);

  for (const { invocation_id } of [waiting, checking]) {
    const { invocation } = await boss.call('cancel', { id: invocation_id });
    expect(invocation).toMatchObject({
      invocation_id,
      outcome: 'cancelled',
      error: { message: expect.stringContaining('Nothing landed') },
    });
  }
  await boss.result(last);
  expect(await sh('git ls-files | xargs; git worktree list | grep -c landing || :')).toBe('README.md c\n0');
});

test("a boss's check is a prompt for the person, unless they allowed it for the task", async () => {
  const { boss, sh, env, act, land } = await landingOffice({ tier: 'auto' });
  const answer = async (started, decision) => {
    const { prompt_id, answerable } = await boss.prompt(started);
    expect(answerable).toBe(false);
    await socketClient(env, { caller: { kind: 'user' } }).request('answer', {
      prompt_id,
      decision,
      request_id: prompt_id,
    });
    return boss.result(started);
  };
  const task = await answer(await boss.start('[[write a x]]', { worktree: true, check: 'make -v || :' }), 'allow');
  expect(await answer(await act(task, 'land', { check: 'touch "$HOME/ran"' }), 'deny')).toMatchObject({
    status: 'blocked',
    error: { code: 'permission_denied' },
  });
  expect(await sh('ls; ls "$HOME"')).not.toMatch(/^(a|ran)$/m);
  expect((await land(task)).outcome).toBe('passed');
});

test('with attempts, the seat gets the conflict and then the failed check, as material', async () => {
  const cues = [
    { when: 'have conflicts: README.md', play: '[[run grep -c "^<<<<<<<" README.md && echo both >README.md]]' },
    { when: 'needs fixed', play: '[[run touch fixed]] [[history]]' },
    { when: 'Edit it', play: '[[run echo ours >README.md]]' },
  ];
  const { boss, sh, land, json } = await landingOffice({ cues });
  const task = await boss.run('Edit it', { worktree: true });
  await sh(commit('README.md', 'theirs'));
  const result = await land(task, { attempts: 3, check: 'test -f fixed || { echo needs fixed; false; }' });
  expect(result).toMatchObject({ outcome: 'passed', warnings: [expect.stringContaining('attempt 3 of 3')] });
  expect(await sh(`cat README.md; ${log}`)).toBe('both\nEdit it\nREADME.md\nStart');
  const fix = (await boss.call('list')).invocations.find(({ session_id }) => session_id);
  expect((await json('show', fix.invocation_id)).output).toMatch(
    /<report-\w+>\nThe check failed[^]*needs fixed\n<\/report-/,
  );
  expect((await boss.call('wait')).reason).toBe('nothing_pending');
});

test.each([
  ['does nothing', '[[say No.]]', /unresolved conflicts/],
  ['adds the markers', '[[run git add -A]]', /unresolved conflicts/],
  ['fails', '[[fail 500]]', /conflicts with main/],
])('when the seat %s, the attempts end and no marker lands', async (_, play, message) => {
  const cues = [
    { when: 'did not land', play },
    { when: 'Edit it', play: '[[run echo ours >README.md]]' },
  ];
  const { boss, sh, land } = await landingOffice({ cues });
  const task = await boss.run('Edit it', { worktree: true });
  await sh(commit('README.md', 'theirs'));
  expect((await land(task, { attempts: 2 })).error).toEqual({
    code: 'merge_conflict',
    message: expect.stringMatching(message),
  });
  expect(await sh('cat README.md')).toBe('theirs');
});

test("a seat's prompt during a fix reaches the wait on the landing, and a cancel ends both", async () => {
  const cues = [
    { when: 'did not land', play: '[[ask How?]]' },
    { when: 'Edit it', play: '[[run touch a]]' },
  ];
  const { boss, act } = await landingOffice({ cues });
  const started = await act(await boss.run('Edit it', { worktree: true }), 'land', { attempts: 2, check: 'false' });
  expect((await boss.prompt(started)).questions).toMatchObject([{ question: 'How?' }]);
  expect((await boss.call('cancel', { id: started.invocation_id })).invocation).toMatchObject({
    status: 'cancelled',
    cancelled_by: 'boss',
  });
  expect((await boss.call('list')).invocations.map(({ status }) => status)).toEqual([
    'cancelled',
    'failed',
    'succeeded',
  ]);
});

test('work in a submodule is checked, lands and outlives its worktree, and what git cannot carry stops a landing', async () => {
  const { boss, sh, inWorktree, land, failure, act, refused, script } = await landingOffice();
  await sh(`${addSubmodule('sub')}; ${addSubmodule('empty')}; git submodule deinit -q empty`);
  const task = await inWorktree('echo v2 >sub/lib; touch empty/note');
  expect(task.files_changed).toEqual(['empty/note', 'sub/lib']);
  await script(['prune']);
  expect((await refused(task, 'discard')).message).toContain('2 changed files');
  expect((await failure(task)).error.message).toContain('not checked out');

  await boss.run('[[run mv empty/note .]]', { session_id: task.session_id });
  expect(await land(task, { check: 'grep v2 sub/lib' })).toMatchObject({
    outcome: 'passed',
    files_changed: ['note', 'sub/lib'],
  });
  await act(task, 'discard');
  expect([existsSync(task.cwd), await sh('git status --porcelain; cat sub/lib')]).toEqual([false, 'v2']);
});

test('a sparse checkout under Git LFS and git-crypt is checked with all that changed, in plain files', async () => {
  const { sh, inWorktree, land } = await landingOffice();
  await sh(`git lfs install; git lfs track '*.bin'; git-crypt init; echo 'secret filter=git-crypt' >>.gitattributes
    mkdir in out; touch in/a out/a; ${commit('secret', 'one')}; git sparse-checkout set in`);
  const task = await inWorktree('mkdir out; echo large >out/new.bin; echo two >>secret');
  expect((await land(task, { check: 'cat out/new.bin secret' })).check.output).toBe('large\none\ntwo\n');
  expect(await sh('git status --porcelain; git sparse-checkout disable; cat out/new.bin secret')).toBe(
    'large\none\ntwo',
  );
});

test('ten worktrees that each pass alone, two of which break each other, land as nine', async () => {
  const cues = [
    { when: 'did not land', play: '[[say I cannot fix that.]]' },
    ...Array.from({ length: 10 }, (_, n) => ({
      when: `Task ${n}.`,
      play: `[[run echo port ${n === 7 ? 2 : n} >service-${n}]]`,
    })),
  ];
  const { boss, sh, act, listed, setProject } = await landingOffice({ cues });
  const check = 'sort service-* | uniq -d | { ! grep .; }';
  setProject({ check });
  const tasks = [];
  for (let n = 0; n < 10; n++) tasks.push(await boss.run(`Task ${n}.`, { worktree: true, check }));
  expect(tasks.map(({ outcome }) => outcome)).toEqual(Array(10).fill('passed'));

  const landings = [];
  for (const task of tasks) landings.push(await act(task, 'land', { attempts: 2 }));
  const results = [];
  for (const landing of landings) results.push(await boss.result(landing));
  expect(results.map(({ landed }) => landed !== undefined)).toEqual(tasks.map((_, n) => n !== 7));
  expect(results[7].error).toEqual({ code: 'check_failed', message: expect.stringContaining('port 2') });
  expect(await sh(`${log} | wc -l; ${check}`)).toMatch(/^ *10$/);
  const [left] = (await listed()).filter(({ state }) => state === 'unmerged');
  expect((await boss.result(left)).output).toBe('I cannot fix that.');
});

test("neither a copy nor a hook puts the person's or set-up's version of a tracked file in place of the work", async () => {
  const { sh, inWorktree, land, failure, setProject, hook } = await landingOffice();
  await sh(`mkdir config; ${commit('config/app', 'good')}`);
  setProject({
    check: 'grep good config/app',
    worktree: { copy: ['config'], setup: 'echo secret >>README.md; git commit -qa --no-verify -m Set-up' },
  });
  hook('pre-commit', 'git add -u');
  expect((await failure(await inWorktree('echo broken >config/app'))).error.code).toBe('check_failed');
  await land(await inWorktree('touch a'));
  expect(await sh(`git log -1 --name-only --format=; ${log}`)).toBe('a\nThe work\nconfig/app\nStart');
});
