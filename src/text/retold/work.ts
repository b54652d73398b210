import type { Wording } from './wording.ts';

/** Worktrees, git and landing. */
export const work: Wording = {
  'The seat of this task is working again.': '它的席位又在工作了。',
  'Nothing is left to send back.': '已经没有需要发回的内容。',
  'A worktree needs a git repository, and {path} is not in one: {words}':
    '工作树需要 git 仓库，而 {path} 不在任何仓库中：{words}',
  'Run `git init` there and commit, or leave worktree out.': [
    'Run `git init` there and commit, or set Worktree to no.',
    '请在那里运行 `git init` 并提交，或把“工作树”设为否。',
  ],
  'A worktree starts from a commit, and {path} has none yet.': '工作树要从一个提交开始，而 {path} 还没有提交。',
  'Make a first commit, or leave worktree out.': [
    'Make a first commit, or set Worktree to no.',
    '请先提交一次，或把“工作树”设为否。',
  ],
  '{path} has no branch or commit {name}.': '{path} 没有分支或提交 {name}。',
  'Give a name from `git branch --all`, such as main or origin/main, or a commit.':
    '请给出 `git branch --all` 中的名称，如 main 或 origin/main，或一个提交。',
  'seatmux does not fetch.': 'seatmux 不会执行 fetch。',
  'This thread works in its worktree, {path}, whatever cwd says.': [
    'This thread works in its worktree, {path}.',
    '这个会话在它的工作树 {path} 中工作。',
  ],
  'This thread keeps its worktree, so base has no effect.': [
    'This thread keeps its worktree.',
    '这个会话沿用它的工作树。',
  ],
  'Add fork: true (--fork) to run a copy of the thread in a worktree, or omit session_id.': [
    'Fork the thread into a worktree instead.',
    '请改为把该会话分叉到工作树中。',
  ],
  'This thread began outside a worktree, and a thread cannot move into one.':
    '这个会话不是在工作树中开始的，不能移入工作树。',
  'The worktree starts from the last commit, without the uncommitted work in: {files}.':
    '工作树从最近的提交开始，不包含这些未提交的改动：{files}。',
  '{name} is not a local branch, and the current branch does not contain it.':
    '{name} 不是本地分支，当前分支也不包含它。',
  'The work can be pushed, but not landed.': '这项工作可以推送，但不能合入。',
  'The worktree {path} was discarded, and {why}.': '工作树 {path} 已被丢弃，而且{why}。',
  'The thread cannot continue in another folder.': '它的会话不能在别处继续。',
  'Start a new seat, and forward what it needs to know.': '请新开一个席位，并把它需要知道的内容转发过去。',
  "This thread's worktree was discarded, so it has a fresh one from {kind}.":
    '这个会话的工作树已被丢弃，现已基于 {kind} 新建了一个。',
  'The worktree {path} no longer exists.': '工作树 {path} 已不存在。',
  'The worktree {path} was removed.': '工作树 {path} 已被移除。',
  'Discard it, then send the follow-up again, and its thread gets a fresh worktree.':
    '请丢弃它，再重发消息，会话就会得到新的工作树。',
  'Send the follow-up again, and its thread gets a fresh worktree.': '请重发消息，会话就会得到新的工作树。',
  "The worktree's setup command is denied by {rule}.": '工作树的 setup 命令被 {rule} 拒绝。',
  "The person can change that rule, or the project's worktree.setup.": [
    "Change that rule, or the project's worktree.setup, in the settings.",
    '请在设置中修改那条规则，或项目的 worktree.setup。',
  ],
  'The worktree stays until it is discarded.': '工作树会保留到被丢弃为止。',
  "{path} is in the project's worktree.copy, and does not exist.": '{path} 列在项目的 worktree.copy 中，但它不存在。',
  "The worktree's setup command failed with exit code {code}:": '工作树的 setup 命令失败，退出码 {code}：',
  "The person can fix the project's worktree.setup.": [
    "Fix the project's worktree.setup in the settings.",
    '请在设置中修正项目的 worktree.setup。',
  ],
  "Fix that error, or remove the path from the project's worktree.copy.":
    '请修复它，或把它从项目的 worktree.copy 中去掉。',
  'The check ran in a new checkout, which lacks the ignored {files} of {path}.':
    '检查是在新的检出中运行的，那里没有 {path} 中被 git 忽略的 {files}。',
  'The person can set worktree.setup to install the packages, or copy them with: {command}': [
    'Set worktree.setup to install the packages, or copy them with: {command}',
    '请设置 worktree.setup 来安装依赖，或用这条命令复制它们：{command}',
  ],
  'The setup command ran in the sandbox, which blocks the network and hides credentials.':
    'setup 命令是在沙箱中运行的，沙箱会阻止联网并隐藏凭据。',
  'The person can allow its hosts in sandbox.hosts, or use worktree.copy instead.': [
    'Allow its hosts in sandbox.hosts, or use worktree.copy instead.',
    '请在 sandbox.hosts 中允许它要访问的主机，或改用 worktree.copy。',
  ],

  'Task {id} has a worktree for each of its candidates.': '任务 {id} 的每个候选各有一个工作树。',
  'Name one of them: {ids}.': ['Select one of the candidates.', '请选中其中一个候选。'],
  'Task {id} has no worktree.': '任务 {id} 没有工作树。',
  'Give the invocation_id of a task that ran in a worktree.': ['Select a seat that has one.', '请选中有工作树的席位。'],
  'The action "list" names them.': null,
  'Task {id} has not finished with this worktree.': '任务 {id} 还在使用这个工作树。',
  'The worktree of task {id} was removed.': '任务 {id} 的工作树已被移除。',
  'The worktree of task {id} has not been made yet.': '任务 {id} 的工作树还没有创建。',
  'The worktree {path} has not been made yet.': '工作树 {path} 还没有创建。',
  '{path} has not been made yet.': '{path} 还没有创建。',
  '{path} no longer exists.': '{path} 已不存在。',
  'It is made when its task starts.': '它会在任务开始时创建。',
  'What was committed there is on the branch {branch}.': '在那里提交过的内容在分支 {branch} 上。',
  'The set-up of {path} did not finish, so no seat has worked there.':
    '{path} 的准备工作没有完成，所以没有席位在那里工作过。',
  'Continue its task, or discard it.': '请继续它的任务，或丢弃它。',
  'The commands that the seat had left in the background were ended before the merge.':
    '席位留在后台的命令已在合并前结束。',
  'Task {id} is {status} in this worktree.': '任务 {id} 正在使用这个工作树（{status}）。',
  'The landing {id} is {status} in this worktree.': '合入 {id} 正在使用这个工作树（{status}）。',
  '{path} is in no git repository, so there is nothing to compare with.':
    '{path} 不在 git 仓库中，所以没有可比较的内容。',
  "The seat's pane shows the edits that it reported.": '席位的窗格中有它报告过的修改。',
  'The seat also changed these files, which no longer differ: {files}.':
    '它还改过这些文件，但现在已没有差异：{files}。',
  'The diff is cut at {size} MiB.': '差异在 {size} MiB 处被截断。',
  'No git hook ran, and nothing was signed.': '没有运行 git 钩子，也没有签名。',
  'The action land checks the result, and runs the hooks.': [
    'Landing checks the result, and runs the hooks.',
    '合入会检查结果并运行钩子。',
  ],
  'The last check failed, in task {id}.': '最近一次检查（任务 {id}）未通过。',
  'Task {id} is incomplete.': '任务 {id} 没有做完。',
  'Task {id} has not passed its review.': '任务 {id} 没有通过评审。',
  '{machine} cannot be reached, so its files stay there.': '无法连接 {machine}，所以文件留在那里。',
  'Its worktree may hold unmerged work.': '它的工作树中可能有未合并的工作。',
  'The worktree holds unmerged work: {kind}.': '其中有未合并的工作：{kind}。',
  'Git cannot read the worktree, so it may hold unmerged work.': 'git 无法读取它，其中可能有未合并的工作。',
  'Land it, or discard it with force, which cannot be undone.': [
    'Land it, or discard it anyway, which cannot be undone.',
    '请合入它，或强行丢弃（无法撤销）。',
  ],

  'Task {id} has not passed its review, and a check does not replace a review.':
    '任务 {id} 没有通过评审，检查不能代替评审。',
  'Have its seat fix any findings, or land it with force.': [
    'Have its seat fix any findings, or land it anyway.',
    '请让席位处理评审意见，或强行合入。',
  ],
  'Task {id} has the outcome {status}, and no check would run.': [
    'Task {id} ended as {status}, and no check would run.',
    '任务 {id} 的结果是“{status}”，而且不会运行任何检查。',
  ],
  'Have its seat finish the work, give a check, or land it with force.': [
    'Have its seat finish the work, or land it anyway.',
    '请让席位做完，或强行合入。',
  ],
  'Task {id}, which did the work, has the outcome {status}.': [
    'Task {id}, which did the work, ended as {status}.',
    '做这项工作的任务 {id} 的结果是“{status}”。',
  ],
  'Nothing landed.': '没有合入任何内容。',
  'Nothing was changed.': '未作任何改动。',
  'The worktree was removed.': '工作树已被移除。',
  'Nothing is left to land.': '已没有可合入的内容。',
  'git cannot say where the hooks of {path} are.': 'git 无法给出 {path} 的钩子位置。',
  'git cannot say where the hooks and settings of {path} are.': 'git 无法给出 {path} 的钩子和设置的位置。',
  'Run `git status` there, and fix what it reports.': '请在那里运行 `git status`，并解决它报告的问题。',
  '{branch} has moved, so the landing starts again.': '{branch} 有了新提交，合入重新开始。',
  'The work has landed if {branch} holds {commit}.': '如果 {branch} 包含 {commit}，就说明已经合入。',
  'Landing it again is safe.': '再合入一次是安全的。',
  'The worktree has changed since its review.': '工作树在评审之后又有改动。',
  'Look at its diff, then land it yourself.': '请查看它的差异，再自行合入。',
  'These files now have conflicts: {files}.': '这些文件现在有冲突：{files}。',
  'The branch could not be brought into the worktree: {cause}': '无法把分支合并进工作树：{cause}',
  'There was nothing to land: {branch} has all the work.': '没有可合入的内容：{branch} 已包含全部工作。',
  'Move those files, or make that folder a submodule that is checked out and up to date.':
    '请移走那些文件，或把该目录设为已检出且最新的子模块。',
  'Then land again.': '然后再次合入。',
  'The work landed unchecked: no check was given, and neither the project nor the task has one.':
    '合入时没有检查：项目和任务都没有设置检查。',
  'Landed on {branch} as {commit}.': '已合入 {branch}，提交为 {commit}。',
  'The work landed, and the post-merge hook failed: {words}': '工作已合入，但 post-merge 钩子失败：{words}',
  'Its seat could not be asked to fix this: {cause}': '无法让它的席位来修复：{cause}',
  'Its seat was asked to fix this, and task {id} ended as {status}: {cause}':
    '已让它的席位修复，任务 {id} 的结果是“{status}”：{cause}',
  'This was attempt {count} of {most}.': '这是第 {count} 次尝试，共 {most} 次。',
  'The earlier failures were sent to its seat.': '之前失败的内容已发给它的席位。',
  'The check failed on {branch} with the work merged in, with exit code {code}.':
    '把工作合并进 {branch} 后检查未通过，退出码 {code}。',
  "The hook left a commit that lacks the branch's history.": '它留下的提交缺少分支的历史。',
  'The hook added files from worktree.copy or setup: {files}.': '它添加了 worktree.copy 或 setup 留下的文件：{files}。',
  'Ignore those files in git.': '请在 git 中忽略这些文件。',
  'A git hook stopped the commit.': '一个 git 钩子阻止了提交。',
  'Fix what the hook reports, or give another message.': ['Fix what the hook reports.', '请解决钩子报告的问题。'],
  'The reference-transaction hook refused.': 'reference-transaction 钩子拒绝了。',
  'Fix what the hook reports, then try again.': '请解决钩子报告的问题，然后重试。',

  'The branch has not moved, but these files may be half written: {files}.':
    '分支没有变动，但这些文件可能只写了一半：{files}。',
  '`git restore` brings them back.': '`git restore` 可以恢复它们。',
  'Putting them back failed: {cause}': '恢复失败：{cause}',
  'This worktree has no branch to be merged into.': '这个工作树没有可合入的分支。',
  'Its branch {branch} no longer exists.': '它的分支 {branch} 已不存在。',
  'It started from a detached HEAD, or from a commit that is not on your branch.':
    '它始于游离的 HEAD，或不在你的分支上的提交。',
  'The person can push it with `seatmux push`, or commit the work in {path} and merge {branch} by hand.': [
    'Push it with `seatmux push`, or commit the work in {path} and merge {branch} by hand.',
    '请用 `seatmux push` 推送，或在 {path} 中提交后手动合并 {branch}。',
  ],
  '{branch} is in the middle of a {kind}.': '{branch} 正在进行{kind}。',
  'The person can finish or abort that.': ['Finish or abort that.', '请完成或中止它。'],
  'The merge would touch uncommitted work in {path}: {files}.': '合并会影响 {path} 中未提交的改动：{files}。',
  'Then land or merge the work again.': '然后重新合入或合并这些工作。',
  'The person can commit or stash those files.': ['Commit or stash those files.', '请提交或 stash 这些文件。'],
  'The work would drop commits that {branch} has in the submodule: {files}.':
    '这项工作会丢掉 {branch} 在子模块中的提交：{files}。',
  'Have its seat merge the commit that {branch} points to in that submodule, then stage the submodule.':
    '请让席位在那里合并 {branch} 指向的提交，并添加该子模块。',
  "The work points at commits that the person's checkout cannot get, in: {files}.": [
    'The work points at commits that your checkout cannot get, in: {files}.',
    '这项工作指向你的检出取不到的提交，位于：{files}。',
  ],
  'Run `git submodule update --init` in the checkout and in the worktree, or push those commits.':
    '请在检出和工作树中运行 `git submodule update --init`，或推送那些提交。',
  '{branch} moved during each of {count} tries.': '{count} 次尝试期间，{branch} 每次都有新提交。',
  'Try again when the branch gets fewer commits.': '请在那里的提交不那么频繁时重试。',
  'The work conflicts with {branch} in: {files}.': '这项工作与 {branch} 有冲突：{files}。',
  'Land it with attempts (`--attempts 2`), so that its seat resolves them.': [
    'Send the conflict to its seat to resolve.',
    '请把冲突发给它的席位解决。',
  ],
  'Or update the worktree, and send the seat a follow-up.': '或者更新工作树，再给席位发消息。',
  "The seat's commits were joined into one, because {why}.": '席位的提交已合为一个，因为 {why}。',
  "The seat's commits are now uncommitted changes, because {why}.": '席位的提交现在成了未提交的改动，因为 {why}。',
  '{branch} has {why} since the worktree was last up to date, and nothing checked the result.':
    '工作树上次同步之后，{branch} {why}，合并结果未经检查。',
  'In the submodule {path}, commit the work and merge {commit}, which {branch} names.':
    '请在子模块 {path} 中提交工作，并合并 {branch} 指向的 {commit}。',
  'git {command} failed in {path}: {words}': 'git {command} 在 {path} 中失败：{words}',
  'git merge-tree failed: {words}': 'git merge-tree 失败：{words}',
  'Fix the problem that git reports above, then try again.': '请解决 git 报告的问题，然后重试。',
  'Merging needs git 2.38 or later.': '合并需要 git 2.38 或更新版本。',
  'If you have that, fix the problem that git reports above.': '如果版本已满足，请解决 git 报告的问题。',
  'The worktree has unresolved conflicts in: {files}.': '工作树中有未解决的冲突：{files}。',
  'The worktree is in the middle of a rebase.': '工作树正在进行变基。',
  'Have its seat resolve the conflicts, `git add` the files and finish the merge or rebase, or else abort it.':
    '请让席位解决冲突、`git add` 并完成它开始的操作，或中止该操作。',
  'Somebody committed in the worktree meanwhile.': '期间有人在工作树中提交了。',
  'The branch has the work, but the worktree was not brought up to date: {cause}':
    '分支已包含这项工作，但工作树未能同步：{cause}',
  'The submodule {path} needs `git submodule update --init`.': '子模块 {path} 需要运行 `git submodule update --init`。',
  "It is not checked out in the person's own folder.": [
    'It is not checked out in your own folder.',
    '它没有在你自己的目录中检出。',
  ],
  'It has another commit checked out.': '它检出的是另一个提交。',
  'The submodule {path} goes to a commit that lacks {commit}.': '子模块 {path} 将指向一个不含 {commit} 的提交。',
  'The submodule {path} has new commits on its branch {branch}.': '子模块 {path} 的分支 {branch} 上有新提交。',
  'Push them too.': '请一并推送。',
  'Git cannot carry edits in a submodule that is behind the commit that the worktree names: {files}.':
    '子模块落后于工作树指向的提交，git 无法带上其中的修改：{files}。',
  'Git records only a link, and no files, for a repository inside the worktree: {files}.':
    '对于工作树内的仓库，git 只带上链接，不带文件：{files}。',
  'Git carries no files from a submodule that is not checked out, or a repository with no commit: {files}.':
    '对于未检出的子模块或没有提交的仓库，git 不会带上其中的文件：{files}。',
  'The seat left the branch {branch}, which has {kind} not included here.':
    '席位离开了分支 {branch}，那里有 {kind}没有包含在内。',
  'These files came from worktree.copy or setup, and are left out: {files}.':
    '这些文件来自 worktree.copy 或 setup，不包含在内：{files}。',
  'The seat edited lines that setup had changed, so these files include the changes from setup too: {files}.':
    '席位修改了 setup 改过的行，所以这些文件的全部改动都计入：{files}。',
};
