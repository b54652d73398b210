// Sends CodeBuddy's commands through the sandbox's shell.
// CodeBuddy runs its hooks with SHELL too, so this sets CODEBUDDY_CODE_SHELL_PREFIX instead of replacing the shell.
import { posix } from 'node:path';
import { shellWord } from '../../../text/shell-word.ts';
import type { Launch } from '../../provider.ts';
import { decide, isTool } from './hooks.ts';

const scriptName = 'confine';

function prefixIn(filesFolder: string): string {
  return `exec ${shellWord(posix.join(filesFolder, scriptName))}`;
}

/** These variables cannot go in the settings, where an `env` would replace the person's whole `env`. */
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

/**
 * The oldest version known to put the shell prefix before every command. CodeBuddy reports its version only to hooks.
 */
const oldest = { major: 2, minor: 117 };
const isOlder = String.raw`(!match($0, /"version": ?"[0-9]+\.[0-9]+/) ||
  !split(substr($0, RSTART, RLENGTH), version, /[".]/) || version[4] * 1000 + version[5] < ${oldest.major * 1000 + oldest.minor})`;

/**
 * CodeBuddy refuses a command that starts with a comment, and a request to leave the sandbox starts with one.
 * This rule prefixes such a command with `: `, which the script in `shellFiles` removes again.
 */
const commentRule = String.raw`${isTool(['Bash'])} && match($0, /"tool_input":[{]/) {
  input = substr($0, RSTART + RLENGTH)
  while (input !~ /^"command"/ && match(input, /^"[A-Za-z_]+":("([^"\\]|\\.)*"|[a-z0-9.]+),/)) input = substr(input, RLENGTH + 1)
  if (match(input, /^"command":"#([^"\\]|\\.)*"/)) {
    print "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"ask\",\"updatedInput\":{\"command\":\": " substr(input, 12, RLENGTH - 11) "}}}"
    exit
  }
}`;

/**
 * Rules for the asking hook. A hook sees CodeBuddy's variables, so it can deny a command that would bypass the sandbox.
 */
export function shellRules(filesFolder: string): string[] {
  const changes = [
    `ENVIRON["CODEBUDDY_CODE_SHELL_PREFIX"] != ${JSON.stringify(prefixIn(filesFolder))}`,
    // Another kind of shell might parse the command's quotes differently, and PowerShell gets no prefix.
    'ENVIRON["CODEBUDDY_CODE_SHELL"] !~ /^((ba|z)?sh)?$/',
    String.raw`ENVIRON["SHELL"] !~ /\/(ba|z)?sh$/`,
  ];
  const denials = Object.entries({
    [`(${changes.join(' || ')})`]: "CodeBuddy's settings have replaced the shell that keeps commands in the sandbox.",
    [isOlder]: `The sandbox needs CodeBuddy ${oldest.major}.${oldest.minor} or later.`,
  }).map(([test, cause]) => `${isTool(['Bash'])} && ${test} { ${decide('deny', `No command can run. ${cause}`)} }`);
  return [...denials, commentRule];
}
