import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { editorIn } from '../../process/editor.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { thisMachine } from '../../protocol/task.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';

/** Lends the terminal to the person's shell or editor, in a seat's folder. The footer says what went wrong. */
export function openInFolder(
  room: Pick<Room, 'env' | 'lend' | 'warn'>,
  { cwd, machine = thisMachine }: { cwd: string; machine?: string },
  program: 'shell' | 'editor',
): void {
  const problem =
    machine === thisMachine
      ? (problemWith(cwd) ?? room.lend(() => (program === 'shell' ? runShell : runEditor)(cwd, room.env)))
      : t('Its folder is on the machine {machine}: {folder}', { machine, folder: cwd });
  if (problem) room.warn(problem);
}

function problemWith(folder: string): string | undefined {
  try {
    accessSync(`${folder}/.`, constants.X_OK);
    return undefined;
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')
      ? t('Its folder is gone: {folder}', { folder })
      : t('Its folder cannot be entered: {cause}', { cause: messageOf(error) });
  }
}

/** Ignores the exit status, which is only that of the last command that the person typed. */
function runShell(cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const shell = env.SHELL || '/bin/sh';
  const { error } = spawnSync(shell, { cwd, env: { ...env, PWD: cwd }, stdio: 'inherit' });
  return error && t('{program} did not start. Check SHELL.', { program: shell });
}

/** Opens `.` with the folder as `cwd`, so the folder's name never reaches the shell's command line. */
function runEditor(cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const editor = editorIn(env);
  const { status } = spawnSync('/bin/sh', ['-c', `${editor} .`], { cwd, env: { ...env, PWD: cwd }, stdio: 'inherit' });
  return status === 0 ? undefined : t('{program} failed. Check VISUAL and EDITOR.', { program: editor });
}
