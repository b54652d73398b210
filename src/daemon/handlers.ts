import type { Method, Results } from '../protocol/requests.ts';
import { checkNotNested, isPerson, type Caller } from '../core/caller.ts';
import { timelineOf } from '../features/meetings/timeline.ts';
import { promptForViewer } from '../core/tasks/pending-prompt.ts';
import { lookUpVersion } from '../features/members/examine.ts';
import { listMembers } from '../features/members/member-list.ts';
import { memberNamed } from '../core/roster/members.ts';
import { providerCards } from '../features/members/provider-cards.ts';
import type { Supervisor } from './supervisor.ts';
import { feedRoom } from './viewers/room-feed.ts';
import { feedTranscript } from './viewers/transcript-feed.ts';
import type { Teams } from '../features/teams/teams.ts';
import { attentionHandlers } from './attention-handlers.ts';
import { historyHandlers } from './history-handlers.ts';
import type { Handlers } from './peer.ts';
import { screenHandlers } from './screen-handlers.ts';
import { seatHandlers } from './seat-handlers.ts';
import { teamHandlers } from './team-handlers.ts';
import { workHandlers } from './work-handlers.ts';

/** All that a seat's descendant may ask. Whatever is added later is closed to it until it is listed here. */
const readOnlyMethods = new Set<Method>([
  'status',
  'list',
  'read',
  'cards',
  'meeting_cards',
  'show',
  'search',
  'prompts',
  'members',
  'cooldowns',
]);

export function checkMayCall(method: Method, caller: Caller): void {
  if (!readOnlyMethods.has(method)) checkNotNested(caller);
}

export function handlersFor(
  supervisor: Supervisor,
  teams: Teams,
  stop: (force: boolean) => Promise<Results['stop']>,
  version: string,
): Handlers {
  const { cooldowns, database, events, history, inbox, prompts, roster, settings, tasks, waits } = supervisor;
  return {
    ...workHandlers(supervisor),
    ...seatHandlers(supervisor),
    ...screenHandlers(supervisor),
    ...historyHandlers(supervisor),
    ...attentionHandlers(supervisor),
    ...teamHandlers(teams),
    status() {
      const running = [...tasks.live.values()].filter(({ record }) => record.status === 'running').length;
      return {
        supervisor: { pid: process.pid, version },
        running,
        queued: tasks.live.size - running,
        prompts: prompts.open.size,
        gates: teams.openGates,
      };
    },
    stop: ({ force }) => stop(force ?? false),
    wait: (request, { caller, signal }) => waits.wait(caller, request, signal),
    acknowledge({ delivery, received }) {
      inbox.acknowledge(delivery, received);
      return null;
    },
    async answer(request, { caller }) {
      const reply = await prompts.answer(caller, request);
      // Nobody is told that an answer was taken while a crash could still lose it.
      await database.settled();
      return reply;
    },
    list: (request, { caller }) => history.list(caller, request),
    read: (request, { caller }) => history.read(caller, request),
    members: (request, { caller }) => listMembers({ roster, caller, settings: settings.strict() }, request),
    timeline: (request) => timelineOf(supervisor, request),
    providers: (_, { caller }) => providerCards(supervisor, caller, settings.current()),
    provider_version: async ({ provider }, { caller }) => ({
      version: await lookUpVersion(memberNamed(settings.current(), provider), { ...supervisor, caller }),
    }),
    may_act: () => null,
    cooldowns: () => cooldowns.all(),
    clear_cooldown({ provider, model }) {
      const id = provider && memberNamed(settings.current(), provider).provider.id;
      const cleared = cooldowns.clear(id, model);
      // An open control room shows cooldowns with the settings.
      events.emit('settings');
      return { cleared: cleared.map((cooldown) => ({ ...cooldown, message: undefined })) };
    },
    prompts: (_, { caller }) =>
      [...prompts.open.values()]
        .filter(({ task }) => !caller.nested || !task.record.meeting)
        .map((prompt) => promptForViewer(prompt, isPerson(caller))),
    watch({ only }, peer) {
      peer.setFeed(
        'room',
        feedRoom(supervisor, { isPerson: isPerson(peer.caller), only, send: (update) => peer.notify('room', update) }),
      );
      return null;
    },
    follow({ invocation_id }, peer) {
      peer.setFeed(`task ${invocation_id}`, feedTranscript(supervisor, invocation_id, peer.sendTranscript));
      return null;
    },
    unfollow({ invocation_id }, peer) {
      peer.setFeed(`task ${invocation_id}`);
      return null;
    },
  };
}
