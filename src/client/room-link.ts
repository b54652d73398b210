import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Alert } from '../protocol/alert.ts';
import { newId } from '../protocol/ids.ts';
import { limits } from '../protocol/limits.ts';
import type { Answer } from '../protocol/prompt.ts';
import { messageOf, Refusal, troubleOf } from '../protocol/refusal.ts';
import type { Method, Params, Result } from '../protocol/requests.ts';
import type { RoomUpdate, TaskCard, TranscriptUpdate } from '../protocol/room.ts';
import type { ScreenUpdate } from '../protocol/screen.ts';
import type { Invocation } from '../protocol/task.ts';
import type { Board } from '../protocol/team.ts';
import type { Client } from './client.ts';
import { Silence } from './silence.ts';
import { acknowledge } from './waiting.ts';

/**
 * `lost` reconnects automatically. `silent` is still connected, but gets no answer. `stopped` lasts until another
 * client starts a supervisor.
 */
export type LinkState =
  | { state: 'connected' }
  | { state: 'lost'; cause?: string }
  | { state: 'silent'; cause: string }
  | { state: 'stopped' };

/**
 * The control room's only interface to the supervisor. After every reconnect, the room and each followed task get a new
 * snapshot.
 */
export interface RoomLink {
  /** Call once. The first update is a snapshot. */
  watch(onUpdate: (update: RoomUpdate) => void, onState: (state: LinkState) => void): void;
  /** Sends a snapshot of a live or ended task's transcript, then updates. Call the result to stop. */
  follow(invocationId: string, onUpdate: (update: TranscriptUpdate) => void): () => void;
  /**
   * Sends a whole screen, then its changes. A later call for that screen replaces this one. Call the result to stop.
   */
  viewScreen(view: Params<'view_screen'>, onUpdate: (update: ScreenUpdate) => void): () => void;
  /** Unlike a request, typed input is never resent after a reconnect. */
  type(typed: Params<'type'>): Promise<void>;
  /** Rejects with a `Refusal`, as when somebody else answered first. */
  answer(promptId: string, answer: Answer): Promise<void>;
  /** Any other request. Rejects with a `Refusal`. */
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
  /** Waits for the end of a task or a landing, through reconnects. Rejects with a `Refusal`. */
  resultOf(id: string): Promise<Invocation>;
  /** Call before `watch`. */
  onAlert(listener: (alert: Alert) => void): void;
  /** Sends every team's board, including the team at `cwd`, then each board that changes. Call before `watch`. */
  watchTeams(cwd: string, listener: (board: Board) => void): void;
  markRead(invocationId: string): void;
  close(): void;
}

const retryMs = 1000;
const heartbeatMs = 2000;

/** What an approval allows beyond its own prompt. */
export type Reach = Pick<Params<'answer'>, 'always' | 'patterns_for'>;

export async function sendAnswer(client: Client, promptId: string, answer: Answer, reach?: Reach): Promise<void> {
  const fields = answer.decision === 'answer' ? { answers: answer.answers } : answer;
  await client.request('answer', { prompt_id: promptId, request_id: newId(), ...fields, ...reach });
}

/** Keeps a viewer subscribed across reconnects. `only` limits the updates to those tasks. */
export function linkRoom(client: Client, only?: string[]): RoomLink {
  const followers = new Map<string, Set<(update: TranscriptUpdate) => void>>();
  const viewers = new Map<string, { view: Params<'view_screen'>; onUpdate: (update: ScreenUpdate) => void }>();
  const closed = new AbortController();
  let wasStopped = false;
  let retry: NodeJS.Timeout | undefined;
  // Errors are ignored, because the next connection subscribes again.
  const tell = <M extends Method>(method: M, params: Params<M>): void =>
    void client.requestOnce(method, params).catch(() => {});
  const look = (view: Params<'view_screen'>): void =>
    void client.requestOnce('view_screen', view).catch((error: unknown) => {
      if (!(error instanceof Refusal)) return;
      const { screen_id } = view;
      const blank = { rows: [], cursor: { column: 0, row: 0, isVisible: false }, back: 0, takesWheel: false };
      viewers.get(screen_id)?.onUpdate({ ...blank, screen_id, ended: { failure: error.message } });
    });

  client.on('stopping', () => (wasStopped = true));
  client.on('transcripts', ({ updates }) => {
    for (const update of updates) followers.get(update.invocation_id)?.forEach((listener) => listener(update));
  });
  client.on('screen', (update) => viewers.get(update.screen_id)?.onUpdate(update));

  return {
    watch(onUpdate, onState) {
      const subscribe = (): void => {
        clearTimeout(retry);
        wasStopped = false;
        onState({ state: 'connected' });
        tell('watch', { only });
        if (client.listenerCount('alert') > 0) tell('watch_alerts', {});
        for (const invocation_id of followers.keys()) tell('follow', { invocation_id });
        for (const { view } of viewers.values()) look(view);
      };
      const tryLater = (cause?: string): void => {
        const state: LinkState = wasStopped ? { state: 'stopped' } : { state: 'lost', cause };
        onState(state);
        retry = setTimeout(() => void connect(), retryMs).unref();
      };
      const connect = (): Promise<void> =>
        client.connect(!wasStopped).then(
          (isConnected) => (isConnected ? undefined : tryLater()),
          (error: unknown) => tryLater(error instanceof Silence ? troubleOf(error) : messageOf(error)),
        );
      client.on('room', onUpdate).on('connected', subscribe).on('disconnected', tryLater);
      void heartbeat(client, onState, closed.signal);
      if (client.isConnected) subscribe();
      else void connect();
    },
    follow(invocation_id, onUpdate) {
      const listeners = followers.get(invocation_id) ?? new Set();
      followers.set(invocation_id, listeners.add(onUpdate));
      tell('follow', { invocation_id });
      return () => {
        if (!listeners.delete(onUpdate) || listeners.size > 0) return;
        followers.delete(invocation_id);
        tell('unfollow', { invocation_id });
      };
    },
    viewScreen(view, onUpdate) {
      const { screen_id } = view;
      viewers.set(screen_id, { view, onUpdate });
      look(view);
      return () => {
        if (viewers.get(screen_id)?.view !== view) return;
        viewers.delete(screen_id);
        tell('leave_screen', { screen_id });
      };
    },
    async type(typed) {
      await client.requestOnce('type', typed).catch((error: unknown) => {
        if (error instanceof Refusal) throw error;
        throw new Refusal(
          'supervisor_unavailable',
          'The connection to the supervisor was lost, so nothing was typed.',
          { next: '' },
        );
      });
    },
    answer: (promptId, answer) => sendAnswer(client, promptId, answer),
    request: (method, params) => client.request(method, params),
    resultOf: (id) => resultOf(client, id),
    onAlert: (listener) => void client.on('alert', listener),
    watchTeams(cwd, listener) {
      const subscribe = (): void =>
        void client.requestOnce('teams', { cwd, watch: true }).then(
          (boards) => boards.forEach(listener),
          () => {},
        );
      client.on('team', listener).on('connected', subscribe);
      subscribe();
    },
    markRead: (invocation_id) => tell('mark_read', { invocation_id }),
    close() {
      clearTimeout(retry);
      closed.abort();
      client.close();
    },
  };
}

/** Leaves reconnecting to `watch`, because `client.request` would restart a supervisor that the person has stopped. */
async function resultOf(client: Client, id: string): Promise<Invocation> {
  for (;;) {
    if (!client.isConnected) await once(client, 'connected');
    const waited = await client
      .requestOnce('wait', { ids: [id], wait_seconds: limits.waitSeconds })
      .catch((error: unknown) => {
        if (error instanceof Refusal && !(error instanceof Silence)) throw error;
      });
    await acknowledge(client, waited?.delivery, true);
    const result = waited?.reply.updates.find((each) => each.invocation_id === id && each.reason === 'finished');
    if (result) return result;
  }
}

/** Pings the supervisor regularly. A viewer only listens, so it could not otherwise tell frozen from idle. */
async function heartbeat(client: Client, onState: (state: LinkState) => void, closed: AbortSignal): Promise<void> {
  let isSilent = false;
  const report = (error: unknown): void => {
    if (!(error instanceof Silence) || !client.isConnected) return;
    isSilent = true;
    onState({ state: 'silent', cause: troubleOf(error) });
  };
  client.on('silent', report);
  while (!closed.aborted) {
    await client.requestOnce('status', {}).then(() => {
      if (isSilent) onState({ state: 'connected' });
      isSilent = false;
    }, report);
    await delay(heartbeatMs, undefined, { ref: false });
  }
}

/**
 * Filters a link down to the seat whose last task is `latest`. It passes on that task, its parts and landings, the
 * seat's later tasks, and their prompts.
 */
export function linkSeat(link: RoomLink, latest: TaskCard): RoomLink {
  let last = latest;
  const ids = new Set<string>();
  const seatIds = new Set([latest.seat_id]);

  function narrowed(update: RoomUpdate): RoomUpdate {
    const parts = update.tasks.filter(({ part_of }) => part_of?.id === latest.invocation_id);
    for (const { seat_id } of parts) seatIds.add(seat_id);
    for (const { seat_id, landing } of update.tasks) if (seatIds.has(landing?.seat_id ?? '')) seatIds.add(seat_id);
    const tasks = update.tasks.filter(({ seat_id }) => seatIds.has(seat_id));
    // A snapshot leaves out old tasks.
    if (update.reset && !tasks.some(({ seat_id }) => seat_id === latest.seat_id)) tasks.push(last);
    for (const task of tasks) {
      ids.add(task.invocation_id);
      if (task.seat_id === latest.seat_id && task.created_at >= last.created_at) last = task;
    }
    return {
      ...update,
      tasks,
      meetings: [],
      opened: update.opened.filter(({ invocation_id }) => ids.has(invocation_id)),
    };
  }

  return {
    ...link,
    watch: (onUpdate, onState) => link.watch((update) => onUpdate(narrowed(update)), onState),
    onAlert: (listener) => link.onAlert((alert) => void (ids.has(alert.invocation_id ?? '') && listener(alert))),
  };
}
