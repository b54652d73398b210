// Sends CodeBuddy's commands through the sandbox's shell. It runs its hooks with SHELL too, so this takes its prefix instead.
import { posix } from 'node:path';
import { shellWord } from '../../../text/shell-word.ts';

const scriptName = 'confine';

/** The hook that asks about a command denies it unless CodeBuddy has each of these. */
export function shellVariables(filesFolder: string): Record<string, string> {
  return {
    CODEBUDDY_CODE_SHELL_PREFIX: `exec ${shellWord(posix.join(filesFolder, scriptName))}`,
    // Another shell might read the quotes around the command otherwise, and PowerShell gets no prefix.
    SHELL: '/bin/bash',
    CODEBUDDY_CODE_SHELL: '',
  };
}

/** The script is given `PROLOGUE && eval 'COMMAND'`. Both run in the sandbox, with COMMAND as the last argument. */
export function shellFiles(shell: string): Record<string, string> {
  const script = String.raw`#!/bin/bash
shell=${shellWord(shell)} opening=" && eval '" quote="'" escaped="'\\''"
[[ $1 == *"$opening"*"$quote" ]] || exec "$shell" -c "$1"
prologue=${'${1%%"$opening"*}'}
command=${'${1:${#prologue} + ${#opening}}'}
command=${'${command%?}'}
command=${'${command//"$escaped"/$quote}'}
exec "$shell" -c "$prologue"' && eval "set --; $1"' bash "$command"
`;
  return { [scriptName]: script };
}
