import { setTimeout as delay } from 'node:timers/promises';
import { newId } from '../protocol/ids.ts';
import type { Answer } from '../protocol/prompt.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import type { Method, Params } from '../protocol/requests.ts';
import type { TranscriptUpdate } from '../protocol/room.ts';
import type { ScreenUpdate } from '../protocol/screen-requests.ts';
import type { Client } from './client.ts';
import type { LinkState, RoomLink } from './room-link.ts';
import { Silence } from './silence.ts';

const retryMs = 1000;
const pulseMs = 2000;

export async function sendAnswer(client: Client, promptId: string, answer: Answer): Promise<void> {
  const fields = answer.decision === 'answer' ? { answers: answer.answers } : answer;
  await client.request('answer', { prompt_id: promptId, request_id: newId(), ...fields });
}

/** Keeps a viewer subscribed across reconnects. With `only`, it hears of those tasks alone. */
export function linkRoom(client: Client, only?: string[]): RoomLink {
  const followers = new Map<string, Set<(update: TranscriptUpdate) => void>>();
  const viewers = new Map<string, { view: Params<'view_screen'>; onUpdate: (update: ScreenUpdate) => void }>();
  const closed = new AbortController();
  let wasStopped = false;
  let retry: NodeJS.Timeout | undefined;
  // Without a connection there is nothing to tell: the next one subscribes afresh.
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
          (error: unknown) => tryLater(error instanceof Silence ? adviceOn(error) : messageOf(error)),
        );
      client.on('room', onUpdate).on('connected', subscribe).on('disconnected', tryLater);
      void takePulse(client, onState, closed.signal);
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
        throw new Refusal('supervisor_unavailable', 'The supervisor was lost, so nothing was typed.', { next: '' });
      });
    },
    answer: (promptId, answer) => sendAnswer(client, promptId, answer),
    request: (method, params) => client.request(method, params),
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

/** A viewer only listens, so without this it could not tell a frozen supervisor from one with no news. */
async function takePulse(client: Client, onState: (state: LinkState) => void, closed: AbortSignal): Promise<void> {
  let isSilent = false;
  const report = (error: unknown): void => {
    if (!(error instanceof Silence) || !client.isConnected) return;
    isSilent = true;
    onState({ state: 'silent', cause: adviceOn(error) });
  };
  client.on('silent', report);
  while (!closed.aborted) {
    await client.requestOnce('status', {}).then(() => {
      if (isSilent) onState({ state: 'connected' });
      isSilent = false;
    }, report);
    await delay(pulseMs, undefined, { ref: false });
  }
}

const adviceOn = ({ message, next }: Silence): string => `${message} ${next}`;
