import type { Alert } from '../protocol/attention-requests.ts';
import type { Answer } from '../protocol/prompt.ts';
import type { Method, Params, Results } from '../protocol/requests.ts';
import type { RoomUpdate, TranscriptUpdate } from '../protocol/room.ts';
import type { ScreenUpdate } from '../protocol/screen-requests.ts';
import type { Board } from '../protocol/team.ts';

/** `lost` mends itself. `silent` keeps its connection. `stopped` lasts until another client starts a supervisor. */
export type LinkState =
  | { state: 'connected' }
  | { state: 'lost'; cause?: string }
  | { state: 'silent'; cause: string }
  | { state: 'stopped' };

/** The control room's whole view of the supervisor. After every reconnect, the room and each followed task get a new snapshot. */
export interface RoomLink {
  /** Call once. The first update is a snapshot. */
  watch(onUpdate: (update: RoomUpdate) => void, onState: (state: LinkState) => void): void;
  /** Gives a snapshot of a live or ended task, then what follows. Call the result to stop. */
  follow(invocationId: string, onUpdate: (update: TranscriptUpdate) => void): () => void;
  /** Gives a whole screen, then its changes. A later call for that screen replaces this one. Call the result to stop. */
  viewScreen(view: Params<'view_screen'>, onUpdate: (update: ScreenUpdate) => void): () => void;
  /** Unlike a request, it is never sent again after a reconnect. */
  type(typed: Params<'type'>): Promise<void>;
  /** Rejects with a `Refusal`, as when somebody else answered first. */
  answer(promptId: string, answer: Answer): Promise<void>;
  /** Any other request. Rejects with a `Refusal`. */
  request<M extends Method>(method: M, params: Params<M>): Promise<Results[M]>;
  /** Call before `watch`. */
  onAlert(listener: (alert: Alert) => void): void;
  /** Gives every team's board, the one at `cwd` among them, then each that changes. Call before `watch`. */
  watchTeams(cwd: string, listener: (board: Board) => void): void;
  markRead(invocationId: string): void;
  close(): void;
}
