import type { Client } from '../../client/client.ts';
import { newId } from '../../protocol/ids.ts';
import { collectResults } from '../collect-results.ts';
import type { Part, Script } from './script.ts';

export interface Stage {
  /** Three chats, each with a workspace of its own. */
  bosses: Record<'past' | 'meeting' | 'present', Client>;
  person: Client;
  cwd: string;
  hasGit: boolean;
}

/**
 * Runs the `past` tasks to their end, then starts the `present` ones. Marks the finished tasks as read, except for the
 * tips, so that the list shows the tips.
 */
export async function perform(stage: Stage, { tour, past, present, meeting }: Script): Promise<void> {
  const { bosses, person } = stage;
  const tourIds = await startAll(person, [tour], stage);
  const pastIds = await startAll(bosses.past, past, stage);
  await Promise.all([
    collectResults(person, tourIds),
    collectResults(bosses.past, pastIds),
    holdMeeting(bosses.meeting, meeting, stage),
  ]);
  const ended = (await person.request('cards', {})).filter(({ invocation_id }) => !tourIds.includes(invocation_id));
  await Promise.all(ended.map(({ invocation_id }) => person.request('mark_read', { invocation_id })));
  await startAll(bosses.present, present, stage);
}

/** Starts the tasks one at a time, so that the list shows them in this order. */
async function startAll(boss: Client, parts: Part[], { cwd, hasGit }: Stage): Promise<string[]> {
  const ids: string[] = [];
  for (const { title, role, access, prompt, provider, worktree, pipeline } of parts) {
    if (pipeline && !hasGit) continue;
    const task = { title, role, access, prompt, provider, cwd, worktree: hasGit && worktree, ...pipeline };
    ids.push((await boss.request('start', { ...task, request_id: newId() })).invocation_id);
  }
  return ids;
}

/** The last round's answers are left for the person to review. */
async function holdMeeting(
  boss: Client,
  { title, members, questions }: Script['meeting'],
  { cwd }: Stage,
): Promise<void> {
  const seats = members.map(({ id }) => id);
  const { group_id } = await boss.request('round', {
    request_id: newId(),
    title,
    cwd,
    review: true,
    members: members.map((member) => ({ ...member, access: 'read' })),
  });
  for (const prompt of questions) {
    const { round } = await boss.request('round', { request_id: newId(), group_id, prompt, seats });
    await collectResults(boss, [group_id]);
    if (!round || prompt === questions.at(-1)) return;
    const decisions = Object.fromEntries(seats.map((seat) => [seat, 'publish'] as const));
    await boss.request('decide', { round_id: round.round_id, decisions });
  }
}
