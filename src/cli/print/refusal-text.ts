// The supervisor writes refusals for a boss. This file replaces their arguments and tools with flags and commands.
import { isatty } from 'node:tty';
import type { Refusal } from '../../protocol/refusal.ts';
import type { Replacement, TaskError } from '../../protocol/task.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';

/** These names are not English words, so it is safe to replace them anywhere. */
const compoundNames = ['best_of', 'keep_going', 'timeout_seconds', 'max_cost_usd', 'max_tokens', 'output_schema'];
const pipelineNames = ['after', 'review', 'attempts', 'land', 'fallback', ...compoundNames];
const flagOf = (name: string): string => `--${name.replaceAll('_', '-')}`;

const argumentNames = new Map([
  ['prompt', 'The brief'],
  ['message', 'The message'],
  ['provider', 'The provider'],
  ['session_id', '--resume'],
  ['images', '--image'],
  ['coming_images', '--image'],
  ['group_id', '--continue'],
  ['members', '--with'],
  ['seats', '--with'],
  ...['model', 'effort', 'check', 'cwd', 'machine', 'note', 'reason', 'base', 'fork', ...pipelineNames].map(
    (name) => [name, flagOf(name)] as const,
  ),
]);

const phrases: [RegExp, string][] = [
  [/Use the arguments in replacement instead, and say so\. /, ''],
  [/call clear_provider_cooldown \((.*?)\)/, 'run $1'],
  [/members \(`--with` in the shell\)/, '--with'],
  [/`list`, or /, ''],
  [/\blist_members shows the posts\..*/, '`seatmux config get posts` shows those that are bound.'],
  [/The action "list"/, '`seatmux worktrees`'],
  [/\bprovider and cwd\b/, '--cwd'],
  [/\banother cwd\b/, 'another --cwd'],
  [/\b\w+: true \((--\w+)\)/, '$1'],
  [/\b([Ll]eave) (land|fork|worktree) out\b/, '$1 --$2 out'],
  [/\bOmit access\b/, 'Omit --read'],
  [/\bpass access: "read"/, 'give --read'],
  [/\bwith force\b/, 'with --force'],
  [/\bprovider_options\.(model|effort)\b/g, '--$1'],
  [/\bprovider_options\./g, '--option '],
  [/\bsession_id\b/g, '--resume'],
  [/\bgroup_id\b/g, '--continue'],
  [/\binvocation_id\b/g, 'id'],
  [/\brun_round\b/g, '`seatmux meet --continue`'],
];

/** `subject` names what was refused, for a command that made several requests. */
export function refusalText({ code, message, next, replacement }: Refusal, subject = 'seatmux'): string {
  const cause = message.replace(/^(Member \S+: )?The argument "([\w.]+)"/, (whole, member = '', path: string) => {
    const name = shellNameOf(path);
    return name === undefined ? whole : `${member}${name}`;
  });
  const fix = inShellWords(next);
  // For a meeting's member, suggest only another provider instead of a whole command.
  const other = message.startsWith('Member ')
    ? replacement?.provider && `${replacement.provider} could replace that member.\n`
    : replacement && `This would work now: ${commandFor(replacement)}\n`;
  return `${subject}: ${withFlags(cause)} (${code})\n${other ?? ''}${withFlags(fix)}\n`;
}

const inShellWords = (text: string): string =>
  toReader(phrases.reduce((each, [phrase, words]) => each.replace(phrase, words), text));

/** On a terminal the reader is the person. Without one, the reader may be an agent, who must leave the step to them. */
const toReader = (text: string): string =>
  isatty(0) ? text.replace(/\bThe person can\b/g, 'You can').replace(/Or the person can\b/g, 'Or you can') : text;

export const errorText = ({ message }: TaskError): string => safeText(toReader(message));

/** Formats a warning from the supervisor as one line. */
export function warningText(warning: string): string {
  return `warning: ${safeLine(withFlags(inShellWords(warning)))}`;
}

/** Leaves a quoted name unchanged, because it is a setting or the person's own text. */
function withFlags(text: string): string {
  return text.replace(new RegExp(`(?<![\\w"./-])(${compoundNames.join('|')})(?![\\w"/])`, 'g'), flagOf);
}

function shellNameOf(path: string): string | undefined {
  const [head = '', option] = path.split('.');
  if (head === 'provider_options' && option !== undefined)
    return option === 'model' || option === 'effort' ? `--${option}` : `--option ${option}`;
  return /^(ids?|(invocation|prompt|workspace)_id)$/.test(head) ? 'The id' : argumentNames.get(head);
}

function commandFor({ seat, provider, provider_options = {}, access }: Replacement): string {
  const flags = Object.entries(provider_options).map(([name, value]) => ` --${name} ${shellWord(value)}`);
  return `seatmux run ${seat ?? provider} "…"${flags.join('')}${access === 'read' ? ' --read' : ''}`;
}

function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
