import type { Client } from '../../client/client.ts';
import type { Minutes } from '../../protocol/meeting.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { hasEnded, stateOf } from '../../protocol/status.ts';
import { eventText } from '../../text/event-text.ts';
import { exportText } from '../../text/export-text.ts';
import { onMachine } from '../../text/on-machine.ts';
import { providersOf, waitingWords } from '../../text/pipeline-text.ts';
import { safeText } from '../../text/safe-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { minutesText } from '../print/meeting-text.ts';
import { print } from '../print/output.ts';
import { resultNotes } from '../print/result.ts';
import { cardHeadings, cardRow, listTable, table } from '../print/table.ts';

export async function ls(context: Context, { json, limit }: JsonFlag & { limit: number }): ExitCode {
  const client = connect(context);
  const [tasks, meetings] = await Promise.all([wholeTasks(client, limit), client.request('meeting_cards', { limit })]);
  const cards = [...tasks.reverse(), ...meetings].sort((a, b) => b.created_at - a.created_at);
  const whenEmpty = 'No tasks yet. Start one with: seatmux run codex "..."';
  print(context, { json }, cards, listTable(cardHeadings, cards.map(cardRow), whenEmpty));
}

const mostCards = 1000;

/** Returns the newest tasks and all unfinished ones, oldest first. A pipeline counts once: its parts are left out. */
async function wholeTasks(client: Client, limit: number, asked = limit): Promise<TaskCard[]> {
  const cards = await client.request('cards', { limit: asked });
  const wholes = cards.filter(({ part_of }) => !part_of);
  const newest = cards.slice(-asked).filter(({ part_of }) => !part_of);
  if (newest.length < limit && cards.length >= asked && asked < mostCards)
    return wholeTasks(client, limit, Math.min(asked * 4, mostCards));
  return wholes.filter(({ status }, index) => index >= wholes.length - limit || !hasEnded(status));
}

function meetingText(minutes: Minutes): string {
  const members = minutes.seats.map(({ id, provider, machine, model, role }) => [
    'member',
    [id, onMachine(provider, { machine }), model, role].filter(Boolean).join(' · '),
  ]);
  return `${table([['meeting', minutes.conversation_id], ['title', minutes.title], ...members])}\n${minutesText(minutes)}`;
}

export async function show(context: Context, id: string, { json }: JsonFlag): ExitCode {
  const found = await connect(context).request('show', { id });
  if ('seats' in found) return print(context, { json }, found, meetingText(found));
  const { invocation, ...details } = found;
  if (json) return void context.stdout.write(`${JSON.stringify({ ...invocation, ...details })}\n`);
  const waits = invocation.waiting ? `, and ${waitingWords(invocation.waiting).join(' ')}` : '';
  const facts = {
    task: invocation.invocation_id,
    [invocation.outcome ? 'outcome' : 'status']: stateOf(invocation) + waits,
    'part of': details.part_of && `${details.part_of.id} (${details.part_of.step})`,
    provider: [providersOf(invocation), invocation.model, invocation.effort, invocation.role]
      .filter(Boolean)
      .join(' · '),
    machine: invocation.machine,
    folder: invocation.cwd,
    session: invocation.session_id,
    'fork of': invocation.forked_from,
    prompts: invocation.prompts?.map((prompt) => prompt.prompt_id).join(', '),
  };
  const head = table(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  // A pipeline's transcript has only its progress lines, so add the answer, which came from its last part.
  const hasText = details.transcript.some(({ type }) => type === 'text');
  const answer = hasText ? '' : eventText({ type: 'text', text: invocation.output ?? '' });
  const body = details.transcript.map(eventText).join('') + answer;
  context.stdout.write(
    `${head}\n${safeText(details.prompt).replace(/^/gm, '> ')}\n\n${body}\n${resultNotes(invocation)}`,
  );
}

async function exportRecord(context: Context, id: string, flags: JsonFlag & { private?: boolean }): ExitCode {
  const found = await connect(context).request('show', { id, include_private: flags.private, masked: true });
  context.stdout.write(exportText(found, flags.json ? 'json' : 'markdown'));
}
export { exportRecord as export };
