import { troubleOf } from '../../protocol/refusal.ts';
import type { Board } from '../../protocol/team.ts';
import type { NodeRecord } from '../../store/teams.ts';
import { jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import type { Team } from './change.ts';
import { TeamFolder } from './files/team-folder.ts';
import { warningsOn } from './files/warnings.ts';
import { isOpen, viewOf } from './nodes.ts';
import { filesOf } from './ownership.ts';
import { gatesOf } from './registry.ts';

const closedShown = 50;

/** A size-limited board omits the nodes' cards: a boss gets each card once, with its gate or news. */
export async function boardOf(team: Team, maxBytes = Infinity): Promise<Board> {
  const { record } = team;
  const all = [...team.nodes.values()];
  // A dropped node stays in view while it has changes in the checkout.
  const isShown = (node: NodeRecord): boolean => isOpen(node) || (node.state === 'dropped' && filesOf(node).length > 0);
  const closed = all.filter((node) => !isShown(node)).sort((one, other) => other.updated_at - one.updated_at);
  const nodes = [
    ...all.filter(isOpen),
    ...all.filter((node) => isShown(node) && !isOpen(node)),
    ...closed.slice(0, closedShown),
  ].map(viewOf);
  const board: Board = {
    team_id: record.id,
    cwd: record.root,
    departments: [],
    nodes: [],
    nodes_total: all.length,
    gates: takeJsonBytes(gatesOf(team), maxBytes / 2),
  };
  try {
    const folder = await TeamFolder.open(record.root);
    board.language = folder.language;
    for (const { id, name, layer, mode, provider, model, sessionId, isRetired } of await folder.departments()) {
      if (isRetired) continue;
      const waiting = (await folder.inbox(id)).filter(({ isDone }) => !isDone).length;
      const node = all.find(({ turn }) => turn?.department === id)?.node;
      board.departments.push({
        id,
        name,
        layer,
        mode,
        provider,
        model,
        session_id: record.unwritten[id] ?? sessionId,
        node,
        waiting,
      });
    }
    const { warnings, faults } = await warningsOn(folder);
    if (warnings.length > 0) board.warnings = warnings;
    if (faults.length > 0) board.fault = faults[0];
  } catch (error) {
    if (record.proposal?.change.change === 'init') board.language = record.proposal.change.language;
    else board.fault = troubleOf(error);
  }
  if (maxBytes === Infinity) return { ...board, nodes };
  return {
    ...board,
    nodes: takeJsonBytes(
      nodes.map((node) => ({ ...node, card: undefined })),
      maxBytes - jsonBytes(board),
    ),
  };
}
