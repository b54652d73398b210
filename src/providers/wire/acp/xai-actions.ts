// What the calls of Grok's own tools would do.
import { posix } from 'node:path';
import type { Action } from '../../../protocol/prompt.ts';
import { briefingOf, readOf, searchOf } from './searches.ts';
import type { AskedCall } from './tool-calls.ts';

/** `folder` is set for a subagent's call. A `cd` does not carry over to the next command. */
export function actionOf(call: AskedCall, folder: string | undefined, isSandboxed: boolean): Action {
  const action = (isSandboxed && readingOf(call)) || call.action;
  if (action.type === 'command')
    return { ...action, cwd: folder, ...(isSandboxed && call.name === 'run_terminal_command' && { isConfined: true }) };
  if (folder === undefined || !('paths' in action)) return action;
  const paths = action.paths.map((path) =>
    posix.isAbsolute(path) || path.startsWith('~') ? path : `${folder}/${path}`,
  );
  return { ...action, paths };
}

function readingOf({ name, input, paths }: AskedCall): Action | undefined {
  if (name === 'read_file') return readOf(paths);
  if (name === 'list_dir') return readOf([input.target_directory, ...paths]);
  if (name === 'grep') return searchOf(input.path);
  // For a worktree or another folder, Grok itself would write, or load that folder's settings.
  const isInPlace = !input.cwd && (input.isolation ?? 'none') === 'none';
  return name === 'spawn_subagent' && isInPlace ? briefingOf(input.prompt) : undefined;
}
