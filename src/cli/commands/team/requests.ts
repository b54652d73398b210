// The team commands that go through the supervisor.
import { resolve } from 'node:path';
import type { Client } from '../../../client/client.ts';
import { newId } from '../../../protocol/ids.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Board, Gate, Mark, TeamChange, TeamNode, TeamReply } from '../../../protocol/team.ts';
import { gateText } from '../../../text/gate-text.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { someOf } from '../../../text/some-of.ts';
import { connect } from '../../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../../context.ts';
import { print } from '../../print/output.ts';
import { table } from '../../print/table.ts';

export async function status(context: Context, dir: string | undefined, flags: JsonFlag): ExitCode {
  const board = await boardAt(connect(context), resolve(dir ?? '.'));
  print(context, flags, board, boardText(board));
}

export function approve(context: Context, id: string | undefined, flags: JsonFlag): ExitCode {
  return decide(context, 'approve', id, flags);
}

export function reject(context: Context, id: string | undefined, flags: JsonFlag & { reason?: string }): ExitCode {
  return decide(context, 'reject', id, flags);
}

async function decide(
  context: Context,
  decision: 'approve' | 'reject',
  typed: string | undefined,
  { json, reason }: JsonFlag & { reason?: string },
): ExitCode {
  const client = connect(context);
  const cwd = process.cwd();
  const gate = typed === undefined ? onlyGate(await boardAt(client, cwd)) : await gateNamed(client, cwd, typed);
  if (gate && !json) context.stdout.write(`${gateText(gate)}\n`);
  // By its own id, so that it is the card just shown. With no such gate, the supervisor says why.
  const id = gate?.gate_id ?? typed ?? '';
  const reply = await client.request('pass_gate', { request_id: newId(), id, cwd, decision, reason });
  printReply(context, reply, decision === 'approve' ? 'Approved.' : 'Rejected.', { json });
}

async function boardAt(client: Client, cwd: string): Promise<Board> {
  return (await client.request('team', { request_id: newId(), action: 'board', cwd })).board!;
}

function onlyGate({ gates }: Board): Gate {
  if (gates.length === 1) return gates[0]!;
  if (gates.length === 0)
    throw new Refusal('not_found', 'No gate is open.', { next: '`seatmux team status` shows the nodes.' });
  const open = gates.map(({ gate_id, node, topic }) => `${gate_id} (${node ?? topic})`);
  throw new Refusal('ambiguous_id', `${gates.length} gates are open: ${someOf(open)}.`, { next: 'Name one of them.' });
}

/** A node's name means the team here, and an id any team's. */
async function gateNamed(client: Client, cwd: string, typed: string): Promise<Gate | undefined> {
  const name = typed.toLowerCase();
  const here = await boardAt(client, cwd).catch(() => undefined);
  let found = here?.gates.filter(({ node }) => node === name) ?? [];
  if (found.length === 0) {
    const boards = await client.request('teams', {});
    found = boards.flatMap(({ gates }) => gates).filter(({ gate_id }) => name !== '' && gate_id.startsWith(name));
  }
  return found.length === 1 ? found[0] : undefined;
}

export async function unmark(context: Context, node: string, mark: Mark, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('unmark', { cwd: process.cwd(), node, mark });
  printReply(context, reply, `Took ${mark} off ${node}.`, flags);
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

/** Says what was done, and what follows from it for the person. */
function printReply({ stdout, stderr }: Context, reply: TeamReply, done: string, { json }: JsonFlag): void {
  if (json) return void stdout.write(`${JSON.stringify(reply)}\n`);
  const { node, paste = [], warnings = [] } = reply;
  const lines = [
    done,
    ...(node ? [`${node.node} is ${node.state}${node.commit ? `, in commit ${node.commit}` : ''}.`] : []),
    ...paste.map(({ department, line }) => `Paste into the window of ${department}: ${line}`),
  ];
  stdout.write(lines.map((line) => `${safeLine(line)}\n`).join(''));
  stderr.write(warnings.map((warning) => `seatmux: ${safeLine(warning)}\n`).join(''));
}

function boardText({ cwd, fault, warnings = [], departments, nodes, nodes_total, gates }: Board): string {
  const staff = departments.map(({ id, name, layer, mode, provider, model, node, waiting }) => [
    id,
    name,
    layer,
    mode,
    [provider, model].filter(Boolean).join(' '),
    node ?? '',
    String(waiting),
  ]);
  const breaches = nodes.flatMap(({ node, breach }) =>
    breach ? [`${safeLine(`${node} is held for writes outside the limits: ${someOf(breach, 20)}`)}\n`] : [],
  );
  return [
    `Team in ${safeLine(cwd)}\n${fault ? `Its files cannot be read: ${safeLine(fault)}\n` : ''}`,
    warnings.map((warning) => `! ${safeLine(warning)}\n`).join(''),
    staff.length > 0 && table([['DEPARTMENT', 'NAME', 'LAYER', 'MODE', 'SEAT', 'NODE', 'INBOX'], ...staff]),
    nodes.length > 0
      ? table([['NODE', 'STATE', 'MARKS', 'WITH', 'TITLE'], ...nodes.map(nodeRow)])
      : 'No node has been dispatched.\n',
    nodes_total > nodes.length && `${nodes_total - nodes.length} older nodes are left out.\n`,
    breaches.join(''),
    nodes.map(({ node, cause }) => (cause ? `${safeLine(`${node}: ${cause}`)}\n` : '')).join(''),
    ...gates.map(
      (gate) =>
        `${gateText(gate)}seatmux team approve ${gate.gate_id}\nseatmux team reject ${gate.gate_id} --reason TEXT\n`,
    ),
  ]
    .filter(Boolean)
    .join('\n');
}

function nodeRow({ node, state, marks, turn, title }: TeamNode): string[] {
  return [node, state, marks.join(',') || 'none', turn ? `${turn.department} (${turn.status})` : '', title];
}
