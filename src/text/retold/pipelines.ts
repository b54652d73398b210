import type { Wording } from './wording.ts';

const leaveLandOut = ['Set Land to no.', '请把“合入”设为否。'] as const;

export const pipelines: Wording = {
  'The task comes after "{title}", which has not finished successfully.':
    '它排在“{title}”之后，而那个任务没有顺利结束。',
  'Continue that task first.': '请先继续那个任务。',
  '{provider} {why} (task {id}).': '{provider} {why}（任务 {id}）。',
  'Attempt {count}: {cause}': '第 {count} 次尝试：{cause}',
  'It has landed on {branch}, as {commit}.': '已合入 {branch}，提交为 {commit}。',
  'The verdict of task {id}: {kind}.': '任务 {id} 的评审结论：{kind}。',
  'It changed nothing.': '它没有作任何改动。',
  'Task {id} ended as {status}.': '任务 {id} 的结果是“{status}”。',
  'The task continues at {time}.': '将于 {time} 继续。',
  'The task waits for {ids}.': '它在等待 {ids}。',
  'The task waits until its thread is free.': '它在等待会话空闲。',
  'The task waits for the settings file to be fixed.': '它在等待设置文件修复。',
  'The task waits for a client to supply an environment.': '它在等待环境变量。',
  '`seatmux wait`, the control room or its boss supplies one.': '`seatmux wait`、控制室或它的主管都可以提供。',
  '{id} never ends, so nothing can come after it.': '{id} 不会结束，所以不能作为前置任务。',
  'Name a task or a round.': ['Tick a task or a round under After.', '请在“前置任务”中勾选任务或会议轮次。'],
  'Task {id} is only a part of {whole}.': '任务 {id} 只是 {whole} 的一部分。',
  'Name {id} in after.': ['Tick {id} under After.', '请在“前置任务”中勾选 {id}。'],
  'The task was waiting for {id}, which {why}.': '它的前置任务 {id} {why}。',
  'The review: {cause}': '评审：{cause}',
  '{list} ended as {status}: {cause}': '{list} 的结果是“{status}”：{cause}',
  'A turn was cut short before its CLI reported usage, so the tokens leave it out and the cost is unknown.':
    '有一轮在 CLI 报告用量前就中断了，所以 token 数不含这一轮，费用未知。',
  'Task {id} is not a candidate.': '任务 {id} 不是候选。',
  'Give the invocation_id of one of the candidates of a best_of.': [
    'Select one of the candidates of a best-of.',
    '请选中“择优”中的一个候选。',
  ],
  'The candidates of {id} have not all ended.': '{id} 的候选还没有全部结束。',

  '{provider} reports no usage, so neither max_cost_usd nor max_tokens can be counted.': [
    '{provider} reports no usage, so neither Max cost nor Max tokens can be counted.',
    '{provider} 不报告用量，所以“费用上限”和“token 上限”都无法计算。',
  ],
  '{provider} reports no cost, so max_cost_usd cannot be counted.': [
    '{provider} reports no cost, so Max cost cannot be counted.',
    '{provider} 不报告费用，所以“费用上限”无法计算。',
  ],
  '{provider} reported no cost, so max_cost_usd cannot be counted.': [
    '{provider} reported no cost, so Max cost cannot be counted.',
    '{provider} 没有报告费用，所以“费用上限”无法计算。',
  ],
  '{provider} reported no tokens, so max_tokens cannot be counted.': [
    '{provider} reported no tokens, so Max tokens cannot be counted.',
    '{provider} 没有报告 token 数，所以“token 上限”无法计算。',
  ],
  'Use timeout_seconds instead.': ['Set Timeout instead.', '请改用“时限”。'],
  'Use max_tokens instead.': ['Set Max tokens instead.', '请改用“token 上限”。'],
  'It ran past timeout_seconds, {seconds}.': [
    'It ran past its timeout of {seconds} seconds.',
    '它超过了 {seconds} 秒的时限。',
  ],
  'It has cost {cost}, and max_cost_usd is {most}.': [
    'It has cost {cost}, and its limit is ${most}.',
    '它已花费 {cost}，上限是 ${most}。',
  ],
  'It has used {count} tokens, and max_tokens is {most}.': [
    'It has used {count} tokens, and its limit is {most}.',
    '它已用 {count} 个 token，上限是 {most}。',
  ],

  '{count} pipelines are unfinished, which is the limit.': '已有 {count} 条流水线未结束，达到上限。',
  'Task {id} {why}, so it cannot be continued.': '任务 {id} {why}，所以不能继续。',
  'Its seat has run task {id} since.': '它的席位此后又做了任务 {id}。',
  'Continue from that task.': '请从那个任务继续。',
  '{id} has no single thread to continue.': '{id} 没有唯一可继续的会话。',
  'Task {id} has no worktree, and a thread cannot move into one.': '任务 {id} 没有工作树，会话也不能移入工作树。',
  'The post {post} writes, and a reviewer only reads.': '岗位 {post} 会写文件，而评审者只能读。',
  'Name a provider, or a post such as correctness-reviewer.': '请选一个提供方，或 correctness-reviewer 这样的岗位。',
  'best_of opens a new seat for each of its names, so it takes no {field}.': [
    'Best of opens a new seat for each that is ticked, so it does not go with {field}.',
    '“择优”会为每个勾选项新开席位，所以不能同时设置“{field}”。',
  ],
  'Nothing in best_of lands by itself.': ['Candidates do not land by themselves.', '候选不会自动合入。'],
  'Omit provider_options.': ['Leave Model blank.', '请把“模型”留空。'],
  'Omit worktree.': null,
  'Omit land.': leaveLandOut,
  'Leave land out.': leaveLandOut,
  'Afterwards keep one candidate, and land that.': '之后保留一个候选，再合入它。',
  'Each candidate of best_of needs a worktree.': ['Each candidate needs a worktree.', '每个候选都需要一个工作树。'],
  "land brings a worktree's work to its branch, and this task has no worktree.": [
    'Only work in a worktree can land, and this task has no worktree.',
    '只有工作树中的工作才能合入，而这个任务没有工作树。',
  ],
  'Add worktree: true (--worktree), or leave land out.': [
    'Set Worktree to yes, or Land to no.',
    '请把“工作树”设为是，或把“合入”设为否。',
  ],
  'A read-only task has no work to land.': '只读任务没有可合入的工作。',
  'The worktree would not start from a local branch, so there is no branch to land on.':
    '它的工作树不是从本地分支开始的，所以没有可合入的分支。',
  'Give a local branch as base.': [
    'Check out a branch in that folder, or set Land to no.',
    '请在那个目录中检出一个分支，或把“合入”设为否。',
  ],
  'Task {id} left no thread to continue.': '任务 {id} 没有留下可继续的会话。',
  'Task {id} has worked in its worktree since.': '任务 {id} 此后在它的工作树中工作过。',
  'Look at that work, then land it yourself.': '请查看那些工作，再自行合入。',
  'The work is finished and not reviewed.': '工作已完成，但没有经过评审。',
  'Its reviewer, {provider}, ended as {status}: {cause}': '它的评审者 {provider} 的结果是“{status}”：{cause}',
  'A thread could not be resumed, so the work continued in a new thread in the same folder.':
    '会话无法恢复，已在同一目录用新会话继续。',
  '{provider} could not take over: {cause}': '{provider} 无法接手：{cause}',
  'Its work is being checked, reviewed or landed.': '它的工作正在检查、评审或合入。',
  'To add to it, start a task with after and session_id {id}.': [
    'Send the message again once it has ended.',
    '请在它结束后再发一次。',
  ],
};
