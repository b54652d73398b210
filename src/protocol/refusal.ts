import type { Replacement } from './task.ts';

/** Every reason for which a request is refused. */
export const refusals = {
  access_mismatch: 'The requested `access` conflicts with the post, or with a permission option.',
  already_answered: 'Somebody answered that prompt first.',
  already_decided: 'That meeting answer has already been published or kept private.',
  ambiguous_id: 'More than one id begins with the given prefix.',
  cursor_expired: 'The events after that cursor were pruned, or the cursor comes from another history database.',
  denied_by_rule: "A deny rule matches a worktree's set-up command.",
  git_failed: "A git command failed. The message includes git's output.",
  history_damaged: 'The history database is damaged. The next supervisor moves it aside and starts a new one.',
  hook_refused: "One of your git hooks failed. The message includes the hook's output.",
  host_cli_excluded: "The provider is the boss's own CLI, and `allow_host_cli` is off.",
  internal_error: 'seatmux hit a bug or an unexpected error.',
  invalid_argument: 'An argument is unknown, missing or wrong.',
  invalid_cwd: 'The folder was not given, is a relative path, or does not exist.',
  machine_mismatch: 'The session is on another machine.',
  machine_unreachable: 'The connection to the machine could not be opened, or was lost.',
  merge_conflict: 'The merge would conflict, or touch uncommitted work.',
  model_not_allowed: "The model is not in the provider's `models`.",
  nested_dispatch:
    'The request came from a seat or from a process that a seat started, and seats cannot direct other seats.',
  node_not_ready: "The team's node is not in a state that allows this action.",
  not_a_repository: 'A worktree needs a git repository with a commit.',
  not_found: 'Nothing has that id.',
  not_offered: 'The workspace is not offered, or another chat claimed it first.',
  not_running: 'The task or round is no longer running, so it is too late for this request.',
  not_yours: 'The work belongs to another chat.',
  post_unavailable: 'The settings give the post no provider, or turn it off.',
  prompt_closed: 'The prompt was withdrawn.',
  provider_cooling_down: 'The provider or model recently had a login, billing or quota error.',
  provider_disabled: 'The settings turn that provider off.',
  provider_failed:
    'seatmux asked a CLI for information, such as its models, and the CLI failed, was signed out or timed out.',
  provider_mismatch: 'The session belongs to another provider.',
  provider_not_installed: "The CLI is not on the caller's PATH.",
  round_running: 'The meeting has a round that has not ended.',
  sandbox_unavailable: "The tier is `sandbox`, but the sandbox cannot run on the seat's machine.",
  seat_busy: 'The thread has a task running or queued.',
  seat_held: "You have taken the seat over, so its thread is open in the CLI's own screen.",
  settings_invalid: 'The settings file is broken.',
  state_write_failed: 'The history could not be written.',
  steer_pending: 'The seat has not yet read the previous `steer` message.',
  supervisor_unavailable: 'The supervisor could not start, or does not answer.',
  tasks_running: '`stop` needs `--force` while tasks are running, a seat is taken over or a boss runs in a pane.',
  team_file_invalid: "One of a team's files cannot be read. The message has the file, the line and the cause.",
  tier_unsupported: 'The CLI has no permission mode as strict as the tier, or cannot be confined to the sandbox.',
  too_large: 'The request exceeds one of the limits.',
  too_many_running: 'Every slot is busy and `queue` was not set, or the queue is full.',
  unfinished_work:
    'Landing needs `force`, because the task has not passed its review, or its work is unfinished and no check would run.',
  unknown_machine: 'No machine has that name.',
  unknown_post: 'No post has that name.',
  unknown_provider: 'No provider has that name.',
  unmerged_work: 'The worktree has unmerged work, so discarding it needs `force`.',
  unsupported: 'The CLI does not support this request, or this caller cannot make it.',
  upgrade_pending: 'The running supervisor is too old for this request.',
  user_approval_required:
    'Only you may do this, not a boss or a script. Examples are answering certain prompts, taking a seat over and typing into it.',
  workspace_in_use: 'A chat that has already started work cannot claim another workspace.',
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
