import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const membersNamed = (...ids) => ids.map((id) => ({ id, provider: 'scripted', access: 'read' }));

/** Waits until `isThere` accepts the round. Returns the round, with every answer that arrived meanwhile. */
export async function roundWhen(boss, { round_id }, isThere = (round) => round.reason === 'finished') {
  const answers = {};
  for (;;) {
    const [round] = (await boss.call('wait', { ids: [round_id], wait_seconds: 50 })).rounds;
    for (const { seat_id, output } of round.seats) if (output !== undefined) answers[seat_id] = output;
    if (isThere(round)) return { ...round, answers };
    if (round.reason === 'finished' || round.reason === 'review_needed')
      throw new Error(`Unexpected: ${JSON.stringify(round)}`);
  }
}

/** Starts a round and waits for it to finish. */
export async function holdRound(boss, request) {
  return roundWhen(boss, (await boss.call('run_round', request)).round);
}

export const seatIn = (round, id) => round.seats.find(({ seat_id }) => seat_id === id);

/** The ids that answer a member's open prompt. */
export function promptOf(round, id) {
  const { invocation_id, prompts } = seatIn(round, id);
  return { invocation_id, prompt_id: prompts[0].prompt_id };
}

/** Every brief that a scripted seat's thread was sent. */
export function briefsOf(home, sessionId): string[] {
  const lines = readFileSync(join(home, '.scripted-seat', `${sessionId}.jsonl`), 'utf8').split('\n');
  return lines.slice(1, -1).map((line) => JSON.parse(line));
}

/** The fenced blocks of a member's brief, with the labels that the supervisor gave them. */
export function blocksIn(brief: string) {
  const [, tag] = /tagged (entry-\w+)/.exec(brief);
  return [...brief.matchAll(new RegExp(`<${tag} (.*)>\\n([^]*?)\\n</${tag}>`, 'g'))].map(([, labels, text]) => ({
    ...Object.fromEntries([...labels.matchAll(/(\w+)="(.*?)"/g)].map((match) => match.slice(1))),
    text,
  }));
}

/** For each member, the blocks of each brief that it was sent. */
export async function sentTo({ boss, home }, group_id) {
  const { seats } = await boss.call('read_conversation', { conversation_id: group_id });
  return Object.fromEntries(
    seats.map(({ id, session_id }) => [id, session_id ? briefsOf(home, session_id).map(blocksIn) : []]),
  );
}
