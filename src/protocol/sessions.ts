// The threads of a folder that began outside seatmux.

export interface OutsideThread {
  provider: string;
  session_id: string;
  /** One line, masked and safe for a terminal. It is empty if the thread's start cannot be read. */
  first_words: string;
  updated_at?: string;
  /** Whether a process outside seatmux has the thread open. Unless this is `no`, a task forks the thread. */
  open: 'yes' | 'maybe' | 'no';
  can_fork: boolean;
  /** The thread's last task, once seatmux has continued the thread. */
  invocation_id?: string;
}

export interface SessionsReply {
  cwd: string;
  /** Newest first. */
  sessions: OutsideThread[];
  /** Older threads were left out because of `limit`. */
  more: boolean;
  /** The providers that listed their threads successfully. */
  listed: string[];
  failed: { provider: string; message: string; next?: string }[];
}
