import { resolve } from 'node:path';
import { Refusal } from '../../protocol/refusal.ts';
import type { OutsideThread, SessionsReply } from '../../protocol/sessions.ts';
import { shortDuration } from '../../text/duration.ts';
import { splitName, splitPath } from '../../text/on-machine.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';
import { shellWord } from '../../text/shell-word.ts';
import { cutToWidth } from '../../text/width.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { table } from '../print/table.ts';

interface Flags extends JsonFlag {
  cwd?: string;
  limit: number;
}

const wordsColumns = 60;

/** Exits with 1 if a provider failed, because the list may then lack threads. */
export async function sessions(context: Context, provider: string | undefined, flags: Flags): ExitCode {
  const { cwd = '.', limit } = flags;
  const machine = splitName(provider ?? '').machine ?? splitPath(cwd).machine;
  if (machine !== undefined) {
    throw new Refusal('unsupported', 'seatmux lists only the threads of this machine.', {
      next: `Run \`seatmux sessions\` on ${machine}.`,
    });
  }
  const reply = await connect(context).request('sessions', { provider, cwd: resolve(cwd), limit });
  print(context, flags, reply, listOf(reply));
  for (const { provider: id, message, next = '' } of reply.failed)
    context.stderr.write(`${safeText(`${id} could not list its threads: ${message}\n${next}`).trim()}\n`);
  if (!flags.json) context.stderr.write(adviceOn(reply, flags.cwd !== undefined));
  return reply.failed.length > 0 ? 1 : 0;
}

function listOf({ cwd, sessions: found, listed, failed }: SessionsReply): string {
  if (found.length > 0) return table([['PROVIDER', 'THREAD', 'AGE', 'OPEN', 'FIRST WORDS'], ...found.map(rowOf)]);
  if (listed.length > 0) return `No thread of ${listed.join(', ')} began in ${safeLine(cwd)} outside seatmux.\n`;
  return failed.length > 0 ? '' : 'No CLI that can list its threads is installed. See `seatmux doctor`.\n';
}

function rowOf({ provider, session_id, updated_at, open, first_words }: OutsideThread): string[] {
  const age = updated_at === undefined ? '?' : shortDuration(Date.now() - Date.parse(updated_at));
  return [provider, session_id, age, open, cutToWidth(first_words, wordsColumns) || '(unknown)'];
}

function adviceOn({ cwd, sessions: found, more }: SessionsReply, isElsewhere: boolean): string {
  const [newest] = found;
  if (!newest) return '';
  const folder = isElsewhere ? shellWord(cwd) : '.';
  const unable = [
    ...new Set(found.flatMap(({ provider, open, can_fork }) => (open === 'no' || can_fork ? [] : provider))),
  ];
  const lines = [
    more && 'There are older threads. Raise --limit to see them.',
    `To continue one: seatmux run ${newest.provider} --resume ${shellWord(newest.session_id)} --cwd ${folder} "BRIEF"`,
    found.some(({ can_fork }) => can_fork) &&
      'Add --fork to work on a copy. A thread that is open, or may be, is always forked.',
    unable.length > 0 && `A thread of ${unable.join(', ')} cannot be forked, so close it first.`,
  ];
  return `\n${lines.flatMap((line) => (line ? safeLine(line) : [])).join('\n')}\n`;
}
