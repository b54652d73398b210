import type { Caller } from '../../core/caller.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { isShelving, type Card, type Gate, type TeamNews, type TeamReply, type Topic } from '../../protocol/team.ts';
import type { Statement } from '../../store/sqlite.ts';
import type { Errand, NodeRecord, TeamRecord } from '../../store/teams.ts';
import { abridged } from '../../text/bytes.ts';
import { didYouMean } from '../../text/nearest.ts';
import { TeamFolder } from './files/team-folder.ts';
import { wordsIn, type Words } from './words.ts';

export const cardText = 400;
/** A `doubt` card's risk may be longer, because the person has only its quoted lines to judge by. */
const doubtText = 4000;

export interface Team {
  record: TeamRecord;
  nodes: Map<string, NodeRecord>;
}

/** A piece of news for the lead, before it is stored. */
export type NewsItem = Pick<TeamNews, 'kind' | 'text' | 'department' | 'paste'> & {
  node?: NodeRecord;
  gate?: Gate;
  card?: Card;
  /** Routine news is not sent to the lead while `auto_advance` moves the node on. */
  isRoutine?: boolean;
  /** Overrides the next step that the node or the gate would give the lead. */
  next?: string;
};

/** One change to a team. It works on copies, so nobody sees any of it until all of it is stored. */
export class Change {
  readonly record: TeamRecord;
  readonly changed = new Map<string, NodeRecord>();
  readonly news: NewsItem[] = [];
  readonly statements: Statement[] = [];
  readonly start: Draft[] = [];
  /** The seat that an assignment waits for, while it is busy with something else. */
  awaitsSeat?: string;
  /** Extra fields for the caller's reply. */
  readonly reply: Pick<TeamReply, 'started' | 'paste' | 'warnings'> = {};
  private opened?: Promise<{ folder: TeamFolder; words: Words }>;

  constructor(
    readonly team: Team,
    public errands: Errand[] = [],
    /** The caller who last gave the team work. The team's seats run in its environment. Absent after a restart. */
    public caller?: Caller,
  ) {
    this.record = structuredClone(team.record);
  }

  /** The nodes with this change applied. To alter a node, get it through `node`. */
  get nodes(): NodeRecord[] {
    return [...new Map([...this.team.nodes, ...this.changed]).values()];
  }

  /** The node whose assignment is running, if any. To alter it, get it through `node`. */
  get workingNode(): NodeRecord | undefined {
    return this.nodes.find(({ turn }) => turn?.status === 'working');
  }

  /** Opens the team's folder, once for each change. Throws if the team has no files yet. */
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
      next: `${didYouMean(name, [...this.team.nodes.keys()])}The board lists the nodes.`,
    });
  }

  put(node: NodeRecord): NodeRecord {
    node.updated_at = Date.now();
    this.changed.set(node.node, node);
    return node;
  }

  tell(item: NewsItem): void {
    this.news.push(item);
  }

  warn(warning: string): void {
    (this.reply.warnings ??= []).push(warning);
  }

  /** Shows a card on the node without opening a gate. */
  post(node: NodeRecord, card: Card): Card {
    return (node.card = shortened(card, card.files ? Infinity : cardText));
  }

  openGate(topic: Topic, card: Card, node?: NodeRecord): Gate {
    // On release and shelving cards, `risk` is a list that seatmux built. Shortening it would hide entries.
    const isListed = topic === 'release' || isShelving(topic);
    return this.showGate(topic, shortened(card, isListed ? Infinity : topic === 'doubt' ? doubtText : cardText), node);
  }

  /** Opens a gate without shortening the card, for example to restore a gate that was open before. */
  showGate(topic: Topic, card: Card, node?: NodeRecord): Gate {
    const gate = {
      gate_id: newId(),
      topic,
      node: node?.node,
      marks: node?.marks ?? [],
      card,
      opened_at: Date.now(),
    };
    if (node) Object.assign(node, { gate, card: gate.card });
    this.tell({ kind: 'gate', text: gate.card.result, node, gate, card: gate.card });
    return gate;
  }
}

/** Shortens a card's texts, except the paths and commands that are opened or run from it. */
function shortened(card: Card, riskText: number): Card {
  const whole = ['preview', 'start_command', 'report'];
  return JSON.parse(
    JSON.stringify(card, (key, value: unknown) =>
      typeof value !== 'string' || whole.includes(key) ? value : abridged(value, key === 'risk' ? riskText : cardText),
    ),
  ) as Card;
}
