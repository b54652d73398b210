import type { Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';

/** All that a command takes from the process that runs it. */
export interface Context {
  install: Install;
  home: Home;
  env: NodeJS.ProcessEnv;
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  stderr: NodeJS.WriteStream;
}

export interface JsonFlag {
  json?: boolean;
}

/** A command's exit code. Undefined means 0. */
export type ExitCode = Promise<number | void>;
