// The team commands that go through the supervisor.
import { resolve } from 'node:path';
import type { Client } from '../../../client/client.ts';
import { newId } from '../../../protocol/ids.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Params } from '../../../protocol/requests.ts';
import type { Board, Gate, Mark, TeamChange, TeamReply } from '../../../protocol/team.ts';
import { gateText, stateWord } from '../../../text/gate-text.ts';
import type { Language } from '../../../text/preamble.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { someOf } from '../../../text/some-of.ts';
import { translator } from '../../../text/words.ts';
import { connect } from '../../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../../context.ts';
import { print } from '../../print/output.ts';
import { boardText, messageLines } from './board-text.ts';

type ReasonFlags = JsonFlag & { reason?: string };

export async function status(context: Context, dir: string | undefined, flags: JsonFlag): ExitCode {
  const board = await boardAt(connect(context), resolve(dir ?? '.'));
  print(context, flags, board, boardText(board));
}

export function approve(context: Context, id: string | undefined, flags: JsonFlag & { alone?: boolean }): ExitCode {
  return decide(context, 'approve', id, flags);
}

export function reject(context: Context, id: string | undefined, flags: ReasonFlags): ExitCode {
  return decide(context, 'reject', id, flags);
}

async function decide(
  context: Context,
  decision: 'approve' | 'reject',
  typed: string | undefined,
  { json, reason, alone }: ReasonFlags & { alone?: boolean },
): ExitCode {
  const client = connect(context);
  const cwd = process.cwd();
  const { gate, board } =
    typed === undefined ? onlyGate(await boardAt(client, cwd)) : await gateNamed(client, cwd, typed);
  const { language = 'en' } = board ?? {};
  if (gate && !json) context.stdout.write(`${gateText(gate, language)}\n`);
  // Send the gate's id, so that the decision applies to the card just shown. If no gate was found, the supervisor
  // explains why.
  const id = gate?.gate_id ?? typed ?? '';
  const reply = await client.request('pass_gate', { request_id: newId(), id, cwd, decision, reason, alone });
  printReply(
    context,
    reply,
    translator(language)(decision === 'approve' ? 'Approved.' : 'Rejected.'),
    { json },
    language,
  );
}

async function boardAt(client: Client, cwd: string): Promise<Board> {
  return (await client.request('team', { request_id: newId(), action: 'board', cwd })).board!;
}

interface Found {
  gate?: Gate;
  board?: Board;
}

function onlyGate(board: Board): Found {
  const { gates, language = 'en' } = board;
  const t = translator(language);
  if (gates.length === 1) return { gate: gates[0], board };
  if (gates.length === 0)
    throw new Refusal('not_found', t('No gate is open.'), { next: t('`seatmux team status` shows the nodes.') });
  const open = someOf(gates.map(({ gate_id, node, topic }) => `${gate_id} (${node ?? topic})`));
  throw new Refusal('ambiguous_id', t('{count} gates are open: {open}.', { count: gates.length, open }), {
    next: t('Name one of them.'),
  });
}

/** Looks up a node's name only in the team at `cwd`, but a gate's id in every team. */
async function gateNamed(client: Client, cwd: string, typed: string): Promise<Found> {
  const name = typed.toLowerCase();
  const here = await boardAt(client, cwd).catch(() => undefined);
  const gate = here?.gates.find(({ node }) => node === name);
  if (gate) return { gate, board: here };
  const found = (await client.request('teams', {})).flatMap((board) =>
    board.gates.filter(({ gate_id }) => name !== '' && gate_id.startsWith(name)).map((gate) => ({ gate, board })),
  );
  return found.length === 1 ? found[0]! : { board: here };
}

const shelving =
  (how: Params<'shelve_node'>['how']) =>
  async (context: Context, node: string, { json, reason }: ReasonFlags): ExitCode => {
    const client = connect(context);
    const { cwd, language } = await boardAt(client, process.cwd());
    const reply = await client.request('shelve_node', { request_id: newId(), cwd, node, how, reason });
    printReply(context, reply, undefined, { json }, language);
  };
export const drop = shelving('drop');
export const postpone = shelving('postpone');
export const resume = shelving('resume');
export const discard = shelving('discard');

export async function unmark(context: Context, node: string, mark: Mark, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('unmark', { cwd: process.cwd(), node, mark });
  printReply(context, reply, `Removed the mark ${mark} from ${node}.`, flags);
}

export function retire(context: Context, department: string, flags: JsonFlag & { into?: string }): ExitCode {
  const done = `Retired ${department}. Its open work went to ${flags.into ?? 'the lead'}.`;
  return send(context, { change: 'retire', department, into: flags.into }, done, flags);
}

export function merge(context: Context, department: string, into: string, flags: JsonFlag): ExitCode {
  return send(context, { change: 'merge', department, into }, `Merged ${department} into ${into}.`, flags);
}

export function replace(
  context: Context,
  department: string,
  { provider, model, json }: JsonFlag & { provider?: string; model?: string },
): ExitCode {
  const done = `The next seat of ${department} starts from its handoff file.`;
  return send(context, { change: 'replace', department, provider, model }, done, { json });
}

async function send(context: Context, change: TeamChange, done: string, flags: JsonFlag): ExitCode {
  printReply(context, await connect(context).request('change_team', { cwd: process.cwd(), change }), done, flags);
}

/** Prints what was done, and anything that the person must do next. */
function printReply(
  { stdout, stderr }: Context,
  reply: TeamReply,
  done: string | undefined,
  { json }: JsonFlag,
  language: Language = 'en',
): void {
  if (json) return void stdout.write(`${JSON.stringify(reply)}\n`);
  const t = translator(language);
  const { node, gate, paste = [], warnings = [] } = reply;
  const stands =
    node &&
    t(node.commit ? '{node} is {state}, in commit {commit}.' : '{node} is {state}.', {
      node: node.node,
      state: stateWord(node.state, language),
      commit: node.commit ?? '',
    });
  const lines = [
    done,
    stands,
    node && gate && t('It waits at a gate, which `seatmux team status` shows.'),
    ...paste.map(({ department, line }) => t('Paste into the window of {department}: {line}', { department, line })),
  ];
  stdout.write(lines.map((line) => (line ? `${safeLine(line)}\n` : '')).join(''));
  stderr.write(warnings.map((warning) => messageLines('seatmux', warning, language)).join(''));
}
