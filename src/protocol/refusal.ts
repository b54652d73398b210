import type { Replacement } from './task.ts';

/** Every reason for which a request is refused. */
export const refusals = {
  access_mismatch: 'The access contradicts the post or a permission option.',
  already_answered: 'Somebody answered that prompt first.',
  already_decided: 'That answer was published or kept private already.',
  ambiguous_id: 'More than one id begins that way.',
  cursor_expired: 'The events after that cursor were pruned, or it is from another history.',
  denied_by_rule: "A deny rule matches a worktree's set-up command.",
  git_failed: 'Git refused. The message has its words.',
  history_damaged: 'The database is damaged. The next supervisor sets it aside.',
  hook_refused: "One of the person's git hooks refused. The message has its output.",
  host_cli_excluded: "The provider is the boss's own CLI, and `allow_host_cli` is off.",
  internal_error: 'A fault in seatmux.',
  invalid_argument: 'An argument is unknown, missing or wrong.',
  invalid_cwd: 'The folder is missing, relative or does not exist.',
  machine_mismatch: 'The session is on another machine.',
  machine_unreachable: 'The link to the machine could not be opened, or broke.',
  merge_conflict: 'The merge would conflict, or touch uncommitted work.',
  model_not_allowed: "The model is not in the provider's `models`.",
  nested_dispatch: 'The caller descends from a seat.',
  node_not_ready: "A team's node is not in a state for that.",
  not_a_repository: 'A worktree needs a git repository with a commit.',
  not_found: 'Nothing has that id.',
  not_offered: 'The workspace is not offered, or another chat claimed it first.',
  not_running: 'The task or round is past the point where this could be done.',
  not_yours: "It is another chat's.",
  post_unavailable: 'The post is unbound or turned off.',
  prompt_closed: 'The prompt was withdrawn.',
  provider_cooling_down: 'The provider or model lately met a login, billing or quota error.',
  provider_disabled: 'The settings turn that provider off.',
  provider_failed: 'A CLI that was only asked something, such as its models, failed, was signed out or took too long.',
  provider_mismatch: 'The session belongs to another provider.',
  provider_not_installed: "The CLI is not on the caller's PATH.",
  round_running: 'The meeting has a round that has not ended.',
  sandbox_unavailable: 'The tier is `sandbox`, and the sandbox cannot run there.',
  seat_busy: 'The thread has a task running or queued.',
  seat_held: "The person has the thread open in its CLI's own screen.",
  settings_invalid: 'The settings file is broken.',
  state_write_failed: 'The history could not be written.',
  steer_pending: 'The seat has not yet taken the last message.',
  supervisor_unavailable: 'The supervisor could not start, or does not answer.',
  tasks_running: '`stop` without `--force`, while tasks run, a seat is taken over or a boss is in its pane.',
  team_file_invalid: "One of a team's files cannot be read. The message has the file, the line and the cause.",
  tier_unsupported: 'The CLI has no mode as narrow as its tier, or cannot be kept in the sandbox.',
  too_large: 'Past one of the limits.',
  too_many_running: 'Every slot is busy and `queue` was not set, or the line is full.',
  unfinished_work:
    'The task has not passed its review, or fell short and no check would run, so landing it needs `force`.',
  unknown_machine: 'No machine has that name.',
  unknown_post: 'No post has that name.',
  unknown_provider: 'No provider has that name.',
  unmerged_work: 'Discarding it needs `force`.',
  unsupported: 'That CLI, or that caller, cannot do it.',
  upgrade_pending: 'The running supervisor is too old for this request.',
  user_approval_required: 'Only the person may answer, take over or type.',
  workspace_in_use: 'A chat that has dispatched work cannot claim another workspace.',
} as const;
export type RefusalCode = keyof typeof refusals;

export interface RefusalJson {
  error: { code: RefusalCode; message: string };
  next: string;
  replacement?: Replacement;
}

/** A request that was not carried out: nothing was started or changed. `next` says what to do about it. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly next: string;
  readonly replacement?: Replacement;

  constructor(code: RefusalCode, message: string, { next, replacement }: Omit<RefusalJson, 'error'>) {
    super(message);
    this.code = code;
    this.next = next;
    this.replacement = replacement;
  }

  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    return new Refusal('internal_error', messageOf(error), {
      next: 'This is a fault in seatmux. Its log is logs/supervisor.log in the seatmux home.',
    });
  }

  static fromJSON({ error, ...rest }: RefusalJson): Refusal {
    return new Refusal(error.code, error.message, rest);
  }

  toJSON(): RefusalJson {
    return { error: { code: this.code, message: this.message }, next: this.next, replacement: this.replacement };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns an error's message, followed by its next step. */
export function troubleOf(error: unknown): string {
  const { message, next } = Refusal.from(error);
  return `${message} ${next}`;
}

/** `what` says what could not be written. The database's own error message follows it. */
export function writeFailed(what: string, cause: unknown): Refusal {
  return new Refusal('state_write_failed', `${what}: ${messageOf(cause)}`, {
    next: 'Free some disk space, or make the seatmux home writable.',
  });
}
