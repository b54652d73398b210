import type { Board, Card, Gate, TeamNode } from '../../protocol/team.ts';
import type { Room } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';

/** A row of the board: a node, or a proposed change to the team, which has only its gate. */
export interface Item {
  id: string;
  node?: TeamNode;
  gate?: Gate;
}

function itemsOf({ team_id, nodes, gates }: Board): Item[] {
  const byNode = new Map(gates.map((gate) => [gate.node, gate]));
  const proposal = byNode.get(undefined);
  return [
    ...(proposal ? [{ id: team_id, gate: proposal }] : []),
    ...nodes.map((node) => ({ id: `${team_id}/${node.node}`, node, gate: byNode.get(node.node) })),
  ];
}

/** Every team's board, and where the person is: which team and which node. */
export class Place {
  readonly list = new ListCursor<Item>(({ id }) => id);
  private readonly boards = new Map<string, Board>();
  private chosen?: string;
  private awaited?: [teamId: string, node: string];

  constructor(private readonly room: Pick<Room, 'link' | 'state' | 'cwd' | 'changed'>) {
    room.link.watchTeams(room.cwd, (board) => this.take(board));
  }

  get teams(): Board[] {
    return [...this.boards.values()];
  }

  /** Until the person has chosen, the team of the folder that the room was opened in. */
  get board(): Board | undefined {
    const { teams, room } = this;
    return (
      this.boards.get(this.chosen ?? '') ?? teams.find(({ cwd }) => `${room.cwd}/`.startsWith(`${cwd}/`)) ?? teams[0]
    );
  }

  get node(): TeamNode | undefined {
    return this.list.selected?.node;
  }

  get gate(): Gate | undefined {
    return this.list.selected?.gate;
  }

  get report(): string | undefined {
    return this.gate?.card.report ?? this.node?.report;
  }

  get card(): Card | undefined {
    return this.gate?.card ?? this.node?.card;
  }

  /** In every team: each gate, and each node that is held or blocked while no seat is on it. */
  get stopped(): Item[] {
    return this.teams
      .flatMap(itemsOf)
      .filter(({ gate, node }) => gate ?? ((node?.state === 'held' || node?.state === 'blocked') && !node.turn));
  }

  /**
   * Fetches the boards, because the supervisor does not push manual edits to a team's files. A board that is pushed
   * during the request is newer, and is kept.
   */
  refresh(): void {
    const { link, state, cwd } = this.room;
    if (state.link.state !== 'connected') return;
    const before = new Map(this.boards);
    link.request('teams', { cwd }).then(
      (boards) => {
        for (const board of boards) if (this.boards.get(board.team_id) === before.get(board.team_id)) this.take(board);
      },
      // Ignore the error: the strip under the header already reports a lost supervisor.
      () => {},
    );
  }

  select(teamId: string, node?: string): void {
    const isOther = teamId !== this.board?.team_id;
    this.chosen = teamId;
    this.keepUp();
    if (isOther) this.list.scroll(-Infinity, 'rows');
    this.list.select(node === undefined ? teamId : `${teamId}/${node}`);
  }

  /** Selects a node, as soon as the board has it. */
  follow(teamId: string, node: string): void {
    this.select(teamId, node);
    this.awaited = this.node?.node === node ? undefined : [teamId, node];
  }

  stepTeam(by: number): void {
    const { teams, board } = this;
    const next = teams.at((teams.findIndex((each) => each === board) + by) % teams.length);
    if (next) this.select(next.team_id);
  }

  /** By the id of an item or of its gate. */
  reveal(id: string): void {
    for (const board of this.teams) {
      const item = itemsOf(board).find((each) => each.id === id || each.gate?.gate_id === id);
      if (item) this.select(board.team_id, item.node?.node);
    }
  }

  private take(board: Board): void {
    this.boards.set(board.team_id, board);
    this.keepUp();
    if (this.awaited) this.follow(...this.awaited);
    this.room.changed('soon');
  }

  private keepUp(): void {
    this.list.setItems(this.board ? itemsOf(this.board) : []);
  }
}
