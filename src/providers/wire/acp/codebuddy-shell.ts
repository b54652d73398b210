// Sends CodeBuddy's commands through the sandbox's shell. It runs its hooks with SHELL too, so this takes its prefix instead.
import { posix } from 'node:path';
import { shellWord } from '../../../text/shell-word.ts';
import type { Launch } from '../../provider.ts';
import { decide, isTool } from './hooks.ts';

const scriptName = 'confine';

function prefixIn(filesFolder: string): string {
  return `exec ${shellWord(posix.join(filesFolder, scriptName))}`;
}

/** These cannot be settings, as an `env` there would replace the whole of the person's. */
export function shellVariables(filesFolder: string): Launch['env'] {
  return { CODEBUDDY_CODE_SHELL_PREFIX: prefixIn(filesFolder), SHELL: '/bin/bash', CODEBUDDY_CODE_SHELL: undefined };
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
[[ $command != ': #'* ]] || command=${'${command:2}'}
exec "$shell" -c "$prologue"' && eval "set --; $1"' bash "$command"
`;
  return { [scriptName]: script };
}

/** The first version that is known to put its prefix before every command. Only a hook is told the version. */
const oldest = { major: 2, minor: 117 };
const isOlder = String.raw`(!match($0, /"version": ?"[0-9]+\.[0-9]+/) ||
  !split(substr($0, RSTART, RLENGTH), version, /[".]/) || version[4] * 1000 + version[5] < ${oldest.major * 1000 + oldest.minor})`;

/**
 * CodeBuddy refuses a command that begins with a comment, as one that asks to leave the sandbox does.
 * This puts `: ` before it, which the script takes off again.
 */
const commentRule = String.raw`${isTool(['Bash'])} && match($0, /"tool_input":[{]/) {
  input = substr($0, RSTART + RLENGTH)
  while (input !~ /^"command"/ && match(input, /^"[A-Za-z_]+":("([^"\\]|\\.)*"|[a-z0-9.]+),/)) input = substr(input, RLENGTH + 1)
  if (match(input, /^"command":"#([^"\\]|\\.)*"/)) {
    print "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"ask\",\"updatedInput\":{\"command\":\": " substr(input, 12, RLENGTH - 11) "}}}"
    exit
  }
}`;

/** For the hook that asks. A hook has CodeBuddy's variables, so it can deny a command that would miss the sandbox. */
export function shellRules(filesFolder: string): string[] {
  const changes = [
    `ENVIRON["CODEBUDDY_CODE_SHELL_PREFIX"] != ${JSON.stringify(prefixIn(filesFolder))}`,
    // Another kind of shell might read the quotes around the command otherwise, and PowerShell gets no prefix.
    'ENVIRON["CODEBUDDY_CODE_SHELL"] !~ /^((ba|z)?sh)?$/',
    String.raw`ENVIRON["SHELL"] !~ /\/(ba|z)?sh$/`,
  ];
  const denials = Object.entries({
    [`(${changes.join(' || ')})`]: "CodeBuddy's settings have replaced the shell that keeps commands in the sandbox.",
    [isOlder]: `The sandbox needs CodeBuddy ${oldest.major}.${oldest.minor} or later.`,
  }).map(([test, cause]) => `${isTool(['Bash'])} && ${test} { ${decide('deny', `No command can run. ${cause}`)} }`);
  return [...denials, commentRule];
}
