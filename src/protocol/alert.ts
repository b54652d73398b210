// Alerts that notify the person when something needs them, and the record of what was allowed while they were away.
import type { Outcome } from './task.ts';

/** What `notify_command` gets on its stdin. Each text is one line, with secrets masked and safe for a terminal. */
export interface Alert {
  event: 'prompt' | 'end' | 'block' | 'review' | 'gate' | 'history';
  /** Who did what, such as `codex asks to run`. */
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
