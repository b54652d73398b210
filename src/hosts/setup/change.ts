/** What `setup` would do to one file. */
export interface Change {
  file: string;
  /** The new contents. Undefined deletes the file. */
  text?: string;
}

/** One difference between what a host has and what it should have, as the person is shown it. */
export interface Difference {
  kind: 'entry' | 'command' | 'setting' | 'skill';
  /** A settings file or the skills' folder. */
  place: string;
  sign: '+' | '~' | '-';
  name: string;
  value?: unknown;
}

export interface Plan {
  changes: Change[];
  differences: Difference[];
  /** What is left as it is, and why. */
  notes: string[];
  /** Names the person's setting that keeps the host from using seatmux. */
  disabledNote?: string;
}
