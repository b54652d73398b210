// How the person is told of what needs them, at once and after time away.
import type { Outcome } from './task.ts';

/** What `notify_command` gets on its stdin. Its texts are masked, and each is one safe line. */
export interface Alert {
  event: 'prompt' | 'end' | 'block' | 'review' | 'gate' | 'history';
  /** Who, and what of it: `codex asks to run`. */
  title: string;
  /** The command, the cause, or the title of the work. */
  text: string;
  status?: string;
  outcome?: Outcome;
  invocation_id?: string;
  prompt_id?: string;
  group_id?: string;
  gate_id?: string;
  cwd?: string;
  at: string;
}

export interface Allowed {
  invocation_id: string;
  summary: string;
  decided_at: string;
}
