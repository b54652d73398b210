import type { RefusalCode } from '../../protocol/refusal.ts';

type Step = readonly [english: string, chinese: string];

const correct: Step = ['Change what you entered, and try again.', '请修改填写的内容，然后重试。'];
const look: Step = ['The room shows how things stand now.', '控制室显示的是当前的状态。'];
const wait: Step = ['Wait for it to end, or cancel it.', '请等它结束，或取消它。'];
const fix: Step = ['Fix that, and try again.', '请解决这个问题，然后重试。'];
const startAnew: Step = ['Start a new task instead.', '请改为发起新任务。'];
const chooseOther: Step = [
  'Choose another, or see who can work in the Roster view.',
  '请换一个，或在“名册”视图中查看谁可以工作。',
];
const fromTerminal: Step = ['Open the room from a terminal of your own.', '请在你自己的终端中打开控制室。'];
const doctor: Step = ['`seatmux doctor` says more.', '运行 `seatmux doctor` 可以了解详情。'];

/** The next step to show the person for each refusal code, when the refusal's own step is written for a boss. */
export const steps: Record<RefusalCode, Step> = {
  access_mismatch: ['Change Access, or choose another provider or post.', '请修改“权限”，或换一个提供方或岗位。'],
  already_answered: look,
  already_decided: look,
  ambiguous_id: ['Give more of the id.', '请给出更长的 id。'],
  cursor_expired: ['Open the room again.', '请重新打开控制室。'],
  denied_by_rule: ['Change that rule with `seatmux config edit`.', '请用 `seatmux config edit` 修改那条规则。'],
  git_failed: fix,
  history_damaged: doctor,
  hook_refused: fix,
  host_cli_excluded: chooseOther,
  internal_error: doctor,
  invalid_argument: correct,
  invalid_cwd: ['Choose another folder.', '请换一个目录。'],
  machine_mismatch: startAnew,
  machine_unreachable: doctor,
  merge_conflict: [
    'Update the worktree, and have its seat resolve the conflict.',
    '请更新工作树，再让它的席位解决冲突。',
  ],
  model_not_allowed: [
    'Choose another model, or allow this one in the Roster view.',
    '请换一个模型，或在“名册”视图中允许它。',
  ],
  nested_dispatch: fromTerminal,
  node_not_ready: [
    "The node's card in the Team view says what it waits for.",
    '“团队”视图中节点的卡片写着它在等什么。',
  ],
  not_a_repository: [
    'Choose a folder in a git repository, or set Worktree to no.',
    '请选择 git 仓库中的目录，或把“工作树”设为否。',
  ],
  not_found: ['The History view has all that is still kept.', '仍然保留的内容都在“历史”视图中。'],
  not_offered: look,
  not_running: look,
  not_yours: fromTerminal,
  post_unavailable: [
    'Give it a provider, or turn it on, in the Roster view.',
    '请在“名册”视图中为它指定提供方，或启用它。',
  ],
  prompt_closed: look,
  provider_cooling_down: [
    'Once that is fixed, clear the cooldown in the Roster view.',
    '问题解决后，请在“名册”视图中清除冷却。',
  ],
  provider_disabled: ['Turn it on in the Roster view.', '请在“名册”视图中启用它。'],
  provider_failed: ['Run `seatmux doctor` to see why.', '请运行 `seatmux doctor` 查看原因。'],
  provider_mismatch: startAnew,
  provider_not_installed: chooseOther,
  round_running: wait,
  sandbox_unavailable: [
    'Give the provider another tier in the Roster view.',
    '请在“名册”视图中为该提供方换一个权限级别。',
  ],
  seat_busy: wait,
  seat_held: ['Hand it back first.', '请先交还它。'],
  settings_invalid: ['Fix the settings with `seatmux config edit`.', '请用 `seatmux config edit` 修正设置。'],
  state_write_failed: ['Free some disk space, and try again.', '请腾出磁盘空间，然后重试。'],
  steer_pending: ['Wait until it has read that.', '请等它读到那条消息。'],
  supervisor_unavailable: doctor,
  tasks_running: ['Wait for them to end, or cancel them.', '请等它们结束，或取消它们。'],
  team_file_invalid: ['Fix that file, and try again.', '请修正那个文件，然后重试。'],
  tier_unsupported: ['Give it one of its own tiers in the Roster view.', '请在“名册”视图中为它选一个它支持的级别。'],
  too_large: ['Make it smaller, and try again.', '请缩减后重试。'],
  too_many_running: ['Wait for a task to end, or cancel one.', '请等一个任务结束，或取消一个。'],
  unfinished_work: ['Have its seat finish the work, or land it anyway.', '请让席位做完，或强行合入。'],
  unknown_machine: [
    'Add it with `seatmux config edit`, or choose another.',
    '请用 `seatmux config edit` 添加它，或换一台。',
  ],
  unknown_post: chooseOther,
  unknown_provider: chooseOther,
  unmerged_work: ['Land it, or discard it anyway.', '请合入它，或强行丢弃。'],
  unsupported: [
    'Choose another provider, or change its defaults in the settings.',
    '请换一个提供方，或在设置中修改它的默认值。',
  ],
  upgrade_pending: ['Try again once its tasks have ended.', '请在它的任务结束后重试。'],
  user_approval_required: fromTerminal,
  workspace_in_use: look,
};
