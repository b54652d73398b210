export const historyLoss = {
  'The history in {path} is damaged.': '{path} 中的历史已损坏。',
  'Collect the results that you wait for, then run `seatmux stop`. The next start begins a new history.':
    '请先取回正在等待的结果，再运行 `seatmux stop`。下次启动时会新建历史。',
  'The history was damaged, so a new one has begun. The old one is kept as {aside}.':
    '历史已损坏，因此新建了一份。原文件保留为 {aside}。',
  "SQLite's `.recover` can read what is left of the old history.": 'SQLite 的 `.recover` 可以读出原历史中尚存的内容。',
  'The history in {path} was missing or empty, so a new one has begun.':
    '{path} 中的历史不见了或是空的，因此新建了一份。',
  'Worktrees on other machines are not listed here, and stay where they are.':
    '其他机器上的工作树未在此列出，它们仍在原处。',
  'The history was deleted while the supervisor ran, so it was written again. Nothing was lost.':
    '历史在监管进程运行时被删除，现已重新写出，没有丢失内容。',
  'The history was replaced while the supervisor ran, so it was written again. Nothing was lost. The other file is kept as {aside}.':
    '历史在监管进程运行时被替换，现已重新写出，没有丢失内容。替换它的文件保留为 {aside}。',
  'To delete or replace {path}, run `seatmux stop` first.': '要删除或替换 {path}，请先运行 `seatmux stop`。',
  'The home was removed while the supervisor ran, so its tasks were stopped. Its history is kept as {aside}.':
    '主目录在监管进程运行时被删除，任务因此停止。历史保留为 {aside}。',
  'To go on with that history, run `seatmux stop` and rename it to {path}. Of a worktree that was removed, only the commits on its branch are left.':
    '要继续使用这份历史，请运行 `seatmux stop`，再把它改名为 {path}。已被删除的工作树只剩下分支上的提交。',
  'The history was deleted or replaced, and could not be written again: {cause}':
    '历史被删除或替换，且无法重新写出：{cause}',
  'It is lost when the supervisor stops, unless {path} can be written before then.':
    '如果监管进程停止前仍无法写入 {path}，历史就会丢失。',
  'These worktrees are on disk:': '磁盘上有这些工作树：',
  'seatmux no longer tracks these worktrees. Merge or remove them with git:':
    'seatmux 不再管理以下工作树，请用 git 合并或删除：',
  '{path} (branch {branch} of {repository})': '{path}({repository} 的分支 {branch})',
  'Delete {path} to end this warning.': '删除 {path} 即可停止这条警告。',
  '`seatmux doctor` names the worktrees on disk, and how to end this warning.':
    '`seatmux doctor` 会列出磁盘上的工作树，并说明如何停止这条警告。',
};
