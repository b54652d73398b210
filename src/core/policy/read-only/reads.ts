import type { Word } from '../shell/script.ts';

/** The files that a read-only command would read. */
export interface Reads {
  paths: Word[];
  /**
   * `tree`: the command recurses into folders. `file`: the command would follow the symlinks in a folder, so no path
   * may be a folder.
   */
  depth?: 'tree' | 'file';
  /** The targets of git's `-C` options. Git reads the repository that it finds from there. */
  repositoryAt?: string[];
}

/** Returns undefined if these arguments could make the program write, run something, or read unknown files. */
export type Reader = (args: Word[]) => Reads | undefined;
