import type { Word } from '../shell/script.ts';

/** What a command that only reads would look at. */
export interface Reads {
  paths: Word[];
  /** `tree` goes down into folders. `file` would follow the links in a folder, so it must not be given one. */
  depth?: 'tree' | 'file';
  /** For git: the targets of its `-C` options. It reads the repository that it finds from there. */
  repositoryAt?: string[];
}

/** Undefined if these arguments could make the program write, run something, or read what cannot be told. */
export type Reader = (args: Word[]) => Reads | undefined;
