// The threads of a folder that began outside seatmux.

export interface OutsideThread {
  provider: string;
  session_id: string;
  /** One line, masked and safe for a terminal. It is empty if the thread's start cannot be read. */
  first_words: string;
  updated_at?: string;
  /** Whether a process outside seatmux has it open. Unless this is `no`, a task forks it instead of continuing it. */
  open: 'yes' | 'maybe' | 'no';
  can_fork: boolean;
  /** The last task on it, once seatmux has continued it. */
  invocation_id?: string;
}

export interface SessionsReply {
  cwd: string;
  /** Newest first. */
  sessions: OutsideThread[];
  /** There are older ones than `limit` allowed. */
  more: boolean;
  /** The providers that gave their list. */
  listed: string[];
  failed: { provider: string; message: string; next?: string }[];
}
