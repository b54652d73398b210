import { resolve } from 'node:path';
import type { Client } from '../../client/client.ts';
import { linkRoom } from '../../client/room-link.ts';
import { newId } from '../../protocol/ids.ts';
import { membersFor } from '../../protocol/meeting-arguments.ts';
import { partsOf, type Minutes } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { RoomUpdate } from '../../protocol/room.ts';
import { splitName } from '../../text/on-machine.ts';
import { safeLine } from '../../text/safe-text.ts';
import { collectResults } from '../collect-results.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { OnPrompt, type OnPromptFlag } from '../on-prompt.ts';
import { roundText } from '../print/meeting-text.ts';
import { readBrief, type StdinFlag } from '../read-brief.ts';
import { watchPrompts } from '../watch-prompts.ts';

interface Flags extends JsonFlag, StdinFlag, OnPromptFlag {
  with?: string;
  rounds: number;
  serial?: boolean;
  cwd?: string;
  continue?: string;
  image?: string[];
}

const goOn = 'Weigh the other answers. Say where you now agree, where you still differ and why, and what you would do.';

export async function meet(context: Context, topic: string, flags: Flags): ExitCode {
  const { stdout, stderr } = context;
  const client = connect(context);
  const { prompt, title, warnings } = await readBrief(context, topic, 'topic', flags);
  const { group_id, seats } = await openOrFind(client, title, flags);
  stderr.write(`meeting ${group_id}: ${seats.join(', ')}\n`);
  const link = linkRoom(client, [group_id]);
  let starting: Promise<string | undefined> = Promise.resolve(undefined);
  // Handle only the prompts of this command's round: a continued meeting may be running somebody else's round.
  const onPrompt = new OnPrompt(flags.onPrompt, link, context, async ({ meeting }) =>
    meeting?.round_id === (await starting) ? meeting?.round_id : undefined,
  );
  watchPrompts(link, onPrompt.handle, progressPrinter(stderr));

  let isCancelled = false;
  // The first Ctrl-C cancels the round. A second one exits without waiting.
  process.once('SIGINT', () => {
    isCancelled = true;
    stderr.write('\nCancelling.\n');
    starting.then(() => client.request('cancel', { id: group_id })).catch(() => {});
  });
  let code = 0;
  for (let finished = 0; finished < flags.rounds && !isCancelled && !onPrompt.hasFailed; finished++) {
    const order = flags.serial ? 'serial' : 'parallel';
    const started = client.request('round', {
      request_id: newId(),
      group_id,
      seats,
      order,
      prompt: finished === 0 ? prompt : goOn,
      images: finished === 0 ? imagesIn(flags) : undefined,
    });
    starting = started.then(({ round }) => round?.round_id);
    const ids = [(await starting) ?? group_id];
    const collected = collectResults(client, ids, {
      isStrict: onPrompt.isUnattended,
      onRound(round) {
        if (!flags.json) stdout.write(roundText(round));
        isCancelled ||= round.status !== 'finished';
      },
    });
    code |= await onPrompt.exitCodeOf(collected);
  }
  if (flags.json) {
    const minutes = await client.request('show', { id: group_id });
    stdout.write(`${JSON.stringify({ ...minutes, warnings: onPrompt.withWarnings(warnings) })}\n`);
  } else stderr.write(`To read the minutes: seatmux export ${group_id}\n`);
  return isCancelled ? 1 : code;
}

async function openOrFind(client: Client, title: string, flags: Flags): Promise<{ group_id: string; seats: string[] }> {
  const named = flags.with
    ?.toLowerCase()
    .split(/[\s,\uff0c]+/)
    .filter(Boolean);
  if (flags.continue !== undefined) {
    const found = await client.request('show', { id: flags.continue });
    if (!('seats' in found))
      throw new Refusal('not_found', `${flags.continue} is a task.`, {
        next: 'Give the id of a meeting, from `seatmux ls`.',
      });
    return { group_id: found.conversation_id, seats: named ?? idsOf(found.seats) };
  }
  if (named && named.length < 2)
    throw new Refusal('invalid_argument', 'A meeting needs two members or more.', {
      next: 'Name them with commas: --with claude,codex.',
    });
  const seated = named?.map(splitName);
  const opening = {
    title,
    coming_images: imagesIn(flags),
    cwd: resolve(flags.cwd ?? '.'),
    members:
      seated &&
      membersFor(seated.map(({ name }) => name)).map((member, index) => ({
        ...member,
        machine: seated[index]?.machine,
      })),
  };
  const { group_id, members = [] } = await client.request('round', { request_id: newId(), ...opening });
  return { group_id, seats: idsOf(members) };
}

const imagesIn = ({ image }: Flags): string[] | undefined => image?.map((path) => resolve(path));

const idsOf = (members: Minutes['seats']): string[] => members.map(({ id }) => id);

/** Prints one line each time that a member starts or ends. */
function progressPrinter(stream: NodeJS.WritableStream): (update: RoomUpdate) => void {
  const told = new Set<string>();
  return ({ tasks }) => {
    for (const { invocation_id, meeting, status, outcome, error } of tasks) {
      if (!meeting || told.has(invocation_id + status)) continue;
      told.add(invocation_id + status);
      const cause = error ? `: ${safeLine(error.message.split('\n')[0] ?? '')}` : '';
      stream.write(
        `round ${partsOf(meeting.round_id)[1]} · ${meeting.member} ${outcome === 'unchecked' ? 'answered' : (outcome ?? status)}${cause}\n`,
      );
    }
  };
}
