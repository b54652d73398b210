import { absenceLine, isEntryId, isRoundId, type Round } from '../../protocol/meeting.ts';
import type { Prompt } from '../../protocol/prompt.ts';
import type { WaitReply } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Invocation } from '../../protocol/task.ts';
import type { Database } from '../../store/sqlite.ts';
import { isNewsId, isTeamId, teamNewsSchema, type TeamNews } from '../../protocol/team.ts';
import { abridged, jsonBytes } from '../../text/bytes.ts';
import { entryOf, findEntry } from '../../features/meetings/entries.ts';
import type { RoundViews } from '../../features/meetings/round-views.ts';
import type { Rounds } from '../../features/meetings/rounds.ts';
import type { Invocations } from '../tasks/invocations.ts';
import type { Messages } from '../tasks/messages.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Inbox, Notice } from '../inbox/inbox.ts';

const tailLength = 1000;
const absenceLength = 400;
const entryFrameBytes = 300;

export interface UpdateParts {
  database: Database;
  messages: Messages;
  tasks: Tasks;
  rounds: Rounds;
  inbox: Inbox;
  invocations: Invocations;
  roundViews: RoundViews;
}

/** What a reply says of one task, round, entry or piece of a team's news. Whoever receives it has received `notices`. */
export interface Update {
  id: string;
  task?: Invocation;
  round?: Round;
  entry?: NonNullable<WaitReply['entered']>[number];
  news?: TeamNews;
  warning?: string;
  notices: Notice[];
}

type Wanted = Pick<Params<'wait'>, 'include_output' | 'wait_seconds'> & { workspaceId: string };

/** The first is cut to fit. One that would have to be cut to follow it stays for the next wait. */
export async function updatesThatFit(
  parts: UpdateParts,
  ids: string[],
  maxBytes: number,
  wanted: Wanted,
): Promise<Update[]> {
  const updates: Update[] = [];
  let left = maxBytes;
  for (const id of ids) {
    // A team has no update of its own: its news and its tasks have.
    if (isTeamId(id)) continue;
    const tell = isRoundId(id) ? onRound : isEntryId(id) ? onEntry : isNewsId(id) ? onNews : onTask;
    const update = await tell(parts, id, maxBytes, wanted);
    left -= jsonBytes([update.task ?? update.round ?? update.entry ?? update.news, update.warning]);
    if (left < 0 && updates.length > 0) break;
    updates.push(update);
  }
  return updates;
}

async function onTask(
  { tasks, inbox, invocations }: UpdateParts,
  id: string,
  maxBytes: number,
  { workspaceId, include_output = true, wait_seconds }: Wanted,
): Promise<Update> {
  const live = tasks.live.get(id);
  const record = live?.record ?? (await tasks.find(id));
  const notices = inbox.of(workspaceId).filter(({ subjectId, taskId = subjectId }) => taskId === id);
  if (!live)
    return {
      id,
      notices,
      task: include_output ? await invocations.withOutput(record, maxBytes) : invocations.of(record, maxBytes),
    };
  const invocation = invocations.of(record, maxBytes);
  const tail = include_output && wait_seconds === 0 && !invocation.prompts && live.answer.tail(tailLength);
  const task: Invocation = tail ? { ...invocation, content_source: 'subagent_data', output: tail } : invocation;
  return { id, task, notices: toldBy(notices, invocation.prompts) };
}

async function onRound(
  { rounds, inbox, roundViews }: UpdateParts,
  id: string,
  maxBytes: number,
  { workspaceId, include_output = true }: Wanted,
): Promise<Update> {
  const record = rounds.live(id) ?? (await rounds.find(id));
  const notices = inbox.of(workspaceId).filter(({ subjectId }) => subjectId === id);
  const keys = new Set(notices.map(({ key }) => key));
  const isReadAgain = record.workspace_id !== workspaceId || (record.status !== 'running' && !keys.has(id));
  const round = await roundViews.of(record, {
    maxBytes: maxBytes - 3 * absenceLength,
    answer: (messageId) => (isReadAgain || keys.has(messageId) ? (include_output ? 'give' : undefined) : 'given'),
    hasLostSeat: notices.some(({ kind }) => kind === 'seat_lost'),
  });
  const absence = absenceLine(round);
  const prompts = round.seats.flatMap((seat) => seat.prompts ?? []);
  return { id, round, warning: absence && abridged(absence, absenceLength), notices: toldBy(notices, prompts) };
}

async function onEntry(
  { database, messages, inbox }: UpdateParts,
  id: string,
  maxBytes: number,
  { workspaceId }: Wanted,
): Promise<Update> {
  const { meeting, entry } = await findEntry(database, id);
  const { output, ...rest } = await messages.page(entry.text_id, 0, maxBytes - entryFrameBytes);
  const cut = rest.next_offset === undefined ? {} : { output_truncated: true, ...rest };
  return {
    id,
    entry: { group_id: meeting.id, ...entryOf(entry), by: entry.by, output, ...cut },
    notices: inbox.of(workspaceId).filter(({ key }) => key === id),
  };
}

async function onNews(
  { messages, inbox }: UpdateParts,
  id: string,
  maxBytes: number,
  { workspaceId }: Wanted,
): Promise<Update> {
  const news = teamNewsSchema.parse(JSON.parse((await messages.page(id)).output));
  const notices = inbox.of(workspaceId).filter(({ key }) => key === id);
  return { id, news: jsonBytes(news) > maxBytes ? { ...news, card: undefined } : news, notices };
}

/** A prompt that did not fit has not been told. */
function toldBy(notices: Notice[], prompts: Prompt[] = []): Notice[] {
  return notices.filter(({ kind, key }) => kind !== 'prompt' || prompts.some(({ prompt_id }) => prompt_id === key));
}
