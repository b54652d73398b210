import { nodeStates } from '../../protocol/team.ts';

/** Releasing, dropping and postponing a node, and the commands that show them. */
export const teamRelease = {
  "If you approve, {count} file is committed, with the team's own. Nothing is pushed.|If you approve, {count} files are committed, with the team's own. Nothing is pushed.":
    '批准后将提交 {count} 个文件，连同团队自己的文件。不会推送。',
  'To commit without them: `seatmux team approve {node} --alone`, or C in the Team view.':
    '要撇开它们单独提交：运行 `seatmux team approve {node} --alone`，或在“团队”视图按 C。',
  'Another node has also changed: {paths}. The changes of {node} ({state}) to them are committed too.':
    '另一个节点也改过：{paths}。{node}（{state}）对它们的改动会一并提交。',
  'The lead accepted that: {reason}': '统筹部已接受，理由：{reason}',
  'A department has changed git hooks, which the commit runs as you: {paths}':
    '有部门改过 git 钩子，而提交会以你的身份运行它们：{paths}',
  'Once that is fixed, `{command}` commits the node.': '处理好之后，运行 `{command}` 即可提交。',
  'Nothing is committed. `{command}` commits them as they are.': '未提交。`{command}` 会按现状提交。',
  'Nothing is committed. Read the hooks first: `{command}` then commits, which runs them.':
    '未提交。请先读一遍，之后 `{command}` 会运行它们。',
  'Left out: {paths}': '未包含：{paths}',

  'Drop it': '放弃该节点',
  'Postpone it': '暂缓该节点',
  'Take it up again': '恢复该节点',
  'Whether to drop the node permanently.': '是否彻底放弃它。',
  'Whether to postpone the node.': '是否暂缓它。',
  'Whether to resume the node.': '是否恢复它。',
  '{node} is dropped.': '{node} 已放弃。',
  '{node} is postponed.': '{node} 已暂缓。',
  '{node} is resumed.': '{node} 已恢复。',
  '`seatmux team discard {node}` moves its changes to a git stash.':
    '`seatmux team discard {node}` 会把它的改动移入 git stash。',
  '`seatmux team resume {node}` resumes it where it left off.': '`seatmux team resume {node}` 会从原处恢复它。',
  'The node continues where it left off.': '它将从原处继续。',
  'Its changes: {paths}': '它的改动：{paths}',
  'Its changes stay in the project, uncommitted.': '它的改动留在项目里，不提交。',
  'It has no uncommitted changes.': '它没有未提交的改动。',
  'Written outside the limits: {paths}': '越界写入：{paths}',
  'Already committed or undone: {paths}': '已提交或已撤销：{paths}',
  '{node} has also changed these, and its release commits them whole: {paths}':
    '{node} 也改过这些文件，它放行时会整个提交：{paths}',
  'Tell {department} in its own window to stop. What it has changed there is not known.':
    '请到 {department} 的窗口让它停下。它在那里改了什么无从得知。',
  'Moved to a git stash: {paths}. `git stash apply {stash}` brings them back.':
    '已移入 git stash：{paths}。`git stash apply {stash}` 可以找回。',
  'Nothing was moved.': '没有移走任何内容。',
  'These files stay, because they also contain other work: {paths}': '这些文件里还有别的工作，因此保留：{paths}',

  postponed: nodeStates.postponed,
  dropped: nodeStates.dropped,
  'report in doubt': '报告存疑',
  drop: '放弃',
  postpone: '暂缓',
  commit: '提交',
  'take up': '恢复',
  'move them': '移走',
  'discard its changes': '移走改动',
  '{resume} takes it up again where it stood, and {drop} drops it.': '按 {resume} 从原处恢复，按 {drop} 放弃。',
  '{commit} tries the commit again, and {alone} commits its files alone.':
    '按 {commit} 重试提交，按 {alone} 只提交它自己的文件。',
  'Its changes stay, uncommitted. {discard} moves them to a git stash.':
    '它的改动还在，未提交。按 {discard} 移入 git stash。',
  'Commit {name}?': '提交 {name} 吗？',
  'Commit {name} without the changes that belong to no node?': '撇开不属于任何节点的改动，提交 {name} 吗？',
  'Drop {node} permanently?': '彻底放弃 {node} 吗？',
  'Postpone {node}?': '暂缓 {node} 吗？',
  'Its changes stay.': '它的改动会保留。',
  'Its seat is stopped. Its changes stay.': '它的席位会停下，改动会保留。',
  'A reason (optional)': '理由，可不填',
  'Not taken up': '未能恢复',
  'The changes of {node}': '{node} 的改动',
  'Move the changes of {node} to a git stash?': '把 {node} 的改动移入 git stash 吗？',
  'Try again to commit a released node': '重试提交已放行的节点',
  'Release and commit the node, without changes that belong to no node': '放行并提交，撇开不属于任何节点的改动',
  "Move a dropped node's changes to a git stash": '把已放弃节点的改动移入 git stash',

  'Gate {id}, node {node}: {question}': '关卡 {id}，节点 {node}：{question}',
  'Gate {id}: {question}': '关卡 {id}：{question}',
  '{label}:': '{label}：',
  'Marks: {marks}': '标记：{marks}',
  'Start command': '启动命令',
  Report: '报告',
  'Approved.': '已批准。',
  'Rejected.': '已驳回。',
  'No gate is open.': '没有待处理的关卡。',
  '`seatmux team status` shows the nodes.': '`seatmux team status` 会列出各节点。',
  '{count} gates are open: {open}.': '有 {count} 个待处理的关卡：{open}。',
  'Name one of them.': '请指明其中一个。',
  '{node} is {state}.': '{node}：{state}。',
  '{node} is {state}, in commit {commit}.': '{node}：{state}，提交为 {commit}。',
  'It waits at a gate, which `seatmux team status` shows.': '它停在一个关卡，详见 `seatmux team status`。',
  'Paste into the window of {department}: {line}': '请粘贴到 {department} 的窗口：{line}',
};
