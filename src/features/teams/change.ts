import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Card, Gate, TeamNews, TeamReply, Topic } from '../../protocol/team.ts';
import type { Statement } from '../../store/sqlite.ts';
import type { NodeRecord, TeamRecord } from '../../store/teams.ts';
import { abridged } from '../../text/bytes.ts';
import { didYouMean } from '../../text/nearest.ts';
import { TeamFolder } from './files/team-folder.ts';
import { wordsIn, type Words } from './words.ts';

const cardText = 400;

export interface Team {
  record: TeamRecord;
  nodes: Map<string, NodeRecord>;
}

type Happening = Pick<TeamNews, 'kind' | 'text' | 'department' | 'paste'> & {
  node?: NodeRecord;
  gate?: Gate;
  card?: Card;
};

/** One change to a team. It works on copies, so nobody sees any of it until all of it is stored. */
export class Change {
  readonly record: TeamRecord;
  readonly changed = new Map<string, NodeRecord>();
  readonly happenings: Happening[] = [];
  readonly statements: Statement[] = [];
  /** What the caller is told beside the state of things. */
  readonly reply: Pick<TeamReply, 'started' | 'paste' | 'warnings'> = {};
  private opened?: Promise<{ folder: TeamFolder; words: Words }>;

  constructor(private readonly team: Team) {
    this.record = structuredClone(team.record);
  }

  /** As they stand in this change. To alter one, take it through `node`. */
  get nodes(): NodeRecord[] {
    return [...new Map([...this.team.nodes, ...this.changed]).values()];
  }

  /** Refuses while the team has no files. */
  files(): Promise<{ folder: TeamFolder; words: Words }> {
    return (this.opened ??= TeamFolder.open(this.record.root).then((folder) => ({
      folder,
      words: wordsIn(folder.language),
    })));
  }

  has(name: string): boolean {
    return this.changed.has(name) || this.team.nodes.has(name);
  }

  node(name: string): NodeRecord {
    const found = this.changed.get(name) ?? structuredClone(this.team.nodes.get(name));
    if (found) return this.put(found);
    throw new Refusal('not_found', `This team has no node ${JSON.stringify(name)}.`, {
      next: `${didYouMean(name, [...this.team.nodes.keys()])}The board lists them.`,
    });
  }

  put(node: NodeRecord): NodeRecord {
    node.updated_at = Date.now();
    this.changed.set(node.node, node);
    return node;
  }

  tell(happening: Happening): void {
    this.happenings.push(happening);
  }

  warn(warning: string): void {
    (this.reply.warnings ??= []).push(warning);
  }

  /** Shows a card on its node, and asks nothing. */
  post(node: NodeRecord, card: Card): Card {
    return (node.card = shortened(card));
  }

  openGate(topic: Topic, card: Card, node?: NodeRecord): Gate {
    const gate = {
      gate_id: newId(),
      topic,
      node: node?.node,
      marks: node?.marks ?? [],
      card: shortened(card),
      opened_at: Date.now(),
    };
    if (node) Object.assign(node, { gate, card: gate.card });
    this.tell({ kind: 'gate', text: gate.card.result, node, gate, card: gate.card });
    return gate;
  }
}

/** A card is short. What is opened or run from it stays whole. */
function shortened(card: Card): Card {
  const whole = ['preview', 'start_command', 'report'];
  return JSON.parse(
    JSON.stringify(card, (key, value: unknown) =>
      typeof value !== 'string' || whole.includes(key) ? value : abridged(value, cardText),
    ),
  ) as Card;
}
