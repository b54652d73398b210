// Lists the threads of a folder that began outside seatmux.
import type { Caller } from '../../core/caller.ts';
import { allMembers, memberNamed, type Member } from '../../core/roster/members.ts';
import { notInstalled, turnedOff, type Roster } from '../../core/roster/roster.ts';
import { Outsiders, wasUsedSince } from '../../core/seats/open-elsewhere.ts';
import { checkFolder } from '../../core/seats/seat-plan.ts';
import { learnSecrets, maskKnown } from '../../core/secrets.ts';
import type { LocalMachine } from '../../process/local-machine.ts';
import { wordSchema } from '../../protocol/arguments.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { OutsideThread, SessionsReply } from '../../protocol/sessions.ts';
import { builtInProviders } from '../../providers/built-in.ts';
import type { NativeThread, Place } from '../../providers/sessions/sessions.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksOnThread, threadLeftAt } from '../../store/tasks.ts';
import { preambles } from '../../text/preamble.ts';
import { safeLine } from '../../text/safe-text.ts';
import { cutToWidth } from '../../text/width.ts';
import { converse } from './converse.ts';

const wordsColumns = 200;
/** Mask this many characters before cutting, so that a secret which begins in the shown part is masked whole. */
const maskedLength = 8000;
/** A CLI may truncate a thread's title, so only this much of a preamble has to match. */
const preambleStarts = Object.values(preambles).map(({ opening }) => opening.slice(0, opening.indexOf('seatmux') + 7));

interface Parts {
  database: Database;
  roster: Roster;
  machine: LocalMachine;
  caller: Caller;
  settings: Settings;
}

/**
 * Refuses if the named provider cannot list threads. With no provider, asks every installed one and reports failures.
 */
export async function listOutsideThreads(
  parts: Parts,
  { provider, cwd, limit }: Params<'sessions'>,
): Promise<SessionsReply> {
  const { roster, machine, caller, settings } = parts;
  const named = provider === undefined ? undefined : memberNamed(settings, provider);
  if (named) checkMayList(named);
  await checkFolder(cwd, machine);
  const realCwd = (await machine.realPath(cwd)) ?? cwd;
  const members = named
    ? [named]
    : allMembers(settings).filter((each) => each.settings.enabled && each.provider.sessions?.list);
  const reply: SessionsReply = { cwd, sessions: [], more: false, listed: [], failed: [] };

  const ask = async (member: Member): Promise<void> => {
    const { id, sessions } = member.provider;
    const { executable, env } = await roster.locate(member, caller);
    if (!executable && named) throw notInstalled(member);
    if (!executable) return;
    learnSecrets(env);
    const place = { cwd, realCwd, env };
    try {
      const start = { member, machine, executable, env };
      const found = await sessions?.list?.({
        ...place,
        converse: (talk) => converse(start, talk),
      });
      if (!found) return;
      reply.sessions.push(...(await newestOutside(found, member, place, limit + 1, parts)));
      reply.listed.push(id);
    } catch (error) {
      const next = error instanceof Refusal ? error.next : undefined;
      reply.failed.push({ provider: id, message: maskKnown(messageOf(error)), next });
    }
  };
  await Promise.all(members.map(ask));
  if (named && reply.listed.length + reply.failed.length === 0) throw cannotList(named);

  const sessions = reply.sessions.sort((a, b) => (b.updated_at ?? '').localeCompare(a.updated_at ?? ''));
  reply.failed.sort((a, b) => a.provider.localeCompare(b.provider));
  return { ...reply, sessions: sessions.slice(0, limit), more: sessions.length > limit, listed: reply.listed.sort() };
}

function checkMayList(member: Member): void {
  const { id, sessions } = member.provider;
  if (!sessions?.list) throw cannotList(member);
  if (!member.settings.enabled) throw turnedOff(id);
}

function cannotList({ provider }: Member): Refusal {
  const able = builtInProviders.filter(({ id, sessions }) => sessions?.list && id !== provider.id).map(({ id }) => id);
  return new Refusal('unsupported', `${provider.id} cannot list its threads.`, {
    next: `These CLIs can: ${able.join(', ')}.`,
  });
}

/**
 * The newest `count` threads that began outside seatmux. It stops there, as each `firstWords` may read a large file.
 */
async function newestOutside(
  found: NativeThread[],
  { provider }: Member,
  place: Place,
  count: number,
  { database, machine }: Parts,
): Promise<OutsideThread[]> {
  const outsiders = await Outsiders.of(provider, place, machine);
  const threads = new Map<string, OutsideThread>();
  for (const thread of found.sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))) {
    const { id, updatedAt } = thread;
    if (threads.size === count) break;
    // Skip duplicates, and ids that `session_id` would not accept.
    if (threads.has(id) || wordSchema.safeParse(id).data !== id) continue;
    const tasks = await tasksOnThread(database, id);
    // Skip threads that seatmux began. The task that began one has no `session_id`, and is not a fork of this thread.
    if (tasks.some(({ spec }) => spec.session_id === undefined && spec.fork_of?.session_id !== id)) continue;
    const words = (await thread.firstWords())?.trim();
    // The preamble identifies a seatmux thread even if its tasks were pruned, or belong to another home.
    if (words === undefined || preambleStarts.some((start) => words.startsWith(start))) continue;
    const leftAt = await threadLeftAt(database, id);
    const wasUsed = await wasUsedSince(leftAt, provider, id, place);
    const opening = outsiders.opening(id, { isNew: leftAt === undefined, wasUsed });
    threads.set(id, {
      provider: provider.id,
      session_id: id,
      first_words: cutToWidth(safeLine(maskKnown(words.slice(0, maskedLength))), wordsColumns),
      updated_at: updatedAt === undefined ? undefined : (new Date(updatedAt).toJSON() ?? undefined),
      open: !opening ? 'no' : opening.isCertain ? 'yes' : 'maybe',
      can_fork: provider.abilities.fork,
      invocation_id: tasks.at(-1)?.id,
    });
  }
  return [...threads.values()];
}
