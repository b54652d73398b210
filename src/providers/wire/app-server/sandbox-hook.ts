// The tier `sandbox` cannot use Codex's own sandbox: a request to leave it can look like any other, and while it hides
// a path, allowing a command does not open the network. So Codex's sandbox is off in that tier, and a PreToolUse hook
// sends each command through the seat's shell. A command counts as confined only if Codex's request shows the hook's
// rewrite.
import { join } from 'node:path/posix';
import { shellWord } from '../../../text/shell-word.ts';
import type { SeatSandbox } from '../../provider.ts';
import { scriptOf } from './shell-line.ts';

export const hookFile = 'seatmux-hook.mjs';

/**
 * The original command is repeated after this separator. It never runs there, but the person's rules still match it.
 */
const separator = '; exit 126\n';

export function hookCommand(filesFolder: string): string {
  return [process.execPath, join(filesFolder, hookFile)].map(shellWord).join(' ');
}

/** The value of the setting `hooks.PreToolUse`, in TOML. Codex adds it to the person's own hooks. */
export function hookSetting(filesFolder: string): string {
  const handler = `{type="command",command=${JSON.stringify(hookCommand(filesFolder))}}`;
  return `[{matcher="^(Bash|view_image)$",hooks=[${handler}]}]`;
}

export function hookSource({ shell, bounds }: SeatSandbox): string {
  return `const settings = ${JSON.stringify({ start: startOf(shell), separator, bounds })};\n${program}`;
}

/** The model's original command, if Codex's command line does nothing but pass that command to `shell`. */
export function confinedCommandIn(line: string, shell: string): string | undefined {
  const script = scriptOf(line);
  const command = script && withoutHook(script);
  if (command === undefined) return undefined;
  return script === `${startOf(shell)}${quoted(command)}${separator}${command}` ? command : undefined;
}

/** For display only: does not check which shell the script starts. */
export function withoutHook(script: string): string {
  const [call = ''] = /^exec '[^']*' -c '(?:[^']|'"'"')*'(?=; exit 126\n)/.exec(script) ?? [];
  return call ? script.slice(call.length + separator.length) : script;
}

/** Codex matches its rules only against a script with no backslash outside quotes. */
function quoted(word: string): string {
  return `'${word.replaceAll("'", `'"'"'`)}'`;
}

function startOf(shell: string): string {
  return `exec ${quoted(shell)} -c `;
}

const program = String.raw`
import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';

const { tool_name, tool_input: { command, path }, cwd } = JSON.parse(readFileSync(0, 'utf8'));
const reply = (fields) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } }));

function mayRead() {
  if (/^~|^\w+:|(^|\/)\.\.(\/|$)/.test(path)) return false;
  try {
    const real = realpathSync.native(resolve(cwd, path));
    const holds = (folder, inner) => (inner + '/').startsWith(folder + '/');
    const { hidden, shown, writable } = settings.bounds;
    const opened = [...shown, ...writable].filter((place) => holds(place, real));
    return hidden.every((place) => !holds(place, real) || opened.some((opening) => holds(place, opening)));
  } catch {
    return false;
  }
}

if (tool_name === 'view_image') {
  // Codex never asks before it reads an image.
  const permissionDecisionReason = 'That file is missing, or the sandbox hides it. Give a plain path, with no ~ or .. in it.';
  if (!mayRead()) reply({ permissionDecision: 'deny', permissionDecisionReason });
} else if (!/^\s*(cd .+ && )?apply_?patch\s/.test(command)) {
  // Codex takes a command that only applies a patch as an edit, and asks about that.
  const word = "'" + command.replaceAll("'", "'\"'\"'") + "'";
  reply({ permissionDecision: 'allow', updatedInput: { command: settings.start + word + settings.separator + command } });
}
`;
