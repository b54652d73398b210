// The request handlers. Arguments, results and permitted callers are in `protocol/requests.ts`.
import { isPerson } from '../core/caller.ts';
import { memberNamed } from '../core/roster/members.ts';
import { maskedRecord } from '../core/secrets.ts';
import { promptForViewer } from '../core/tasks/pending-prompt.ts';
import { steer } from '../core/tasks/steer.ts';
import { cancelAll } from '../core/waits/cancel-all.ts';
import { listOutsideThreads } from '../features/adoption/outside-threads.ts';
import { sendBack } from '../features/failures/send-back.ts';
import { allowedSince } from '../features/history/allowed.ts';
import { readEvents } from '../features/history/events.ts';
import { timelineOf } from '../features/history/timeline.ts';
import { usageSince } from '../features/history/usage.ts';
import { lookUpVersion } from '../features/members/examine.ts';
import { listMembers, providerCards } from '../features/members/member-list.ts';
import { archive, markRead, rename } from '../features/messages/seat-list.ts';
import { keepCandidate } from '../features/pipelines/keep.ts';
import { wantsPipeline } from '../features/pipelines/opening.ts';
import { boardOf } from '../features/teams/board.ts';
import { tryRules } from '../features/members/rule-trial.ts';
import { newestMeetings } from '../store/meetings.ts';
import { pipelineName } from '../store/tasks.ts';
import { usageTotals } from '../store/usage.ts';
import type { Lifetime } from './lifetime.ts';
import type { Handlers } from './peer.ts';
import type { Supervisor } from './supervisor.ts';
import { feedInbox, inboxStateOf } from './viewers/inbox-feed.ts';
import { feedRoom } from './viewers/room-feed.ts';
import { feedScreen } from './viewers/screen-feed.ts';
import { feedTeams } from './viewers/team-feed.ts';
import { feedTranscript } from './viewers/transcript-feed.ts';

const receiptBytes = 4000;

export function handlersFor(supervisor: Supervisor, lifetime: Lifetime, version: string): Handlers {
  const { database, settings, machine, events, workspaces, cooldowns, roster, tasks, prompts, invocations } =
    supervisor;
  const { dispatcher, inbox, waits, seatMessages, meetings, worktreeActions, screens, takeOver, bosses } = supervisor;
  const { registry, teams, cards, history, finder, pruner, handover, alerts, landings, pipelines, unread } = supervisor;
  return {
    async status() {
      const { unread_failures, unread_results } = await unread.counts();
      const running = tasks.liveRecords.filter(({ status }) => status === 'running').length;
      const waiting = [...tasks.heads.values()].filter(({ status }) => status === 'queued').length;
      const counts = {
        running,
        queued: tasks.live.size - running + waiting,
        prompts: prompts.open.size,
        gates: teams.openGates,
      };
      return { supervisor: { pid: process.pid, version }, ...counts, unread_failures, unread_results };
    },
    stop: ({ force }) => lifetime.stop(force ?? false),
    may_act() {},

    async start(request, { caller }) {
      pipelines.supply(caller);
      // Both ways look for a request that is sent again before they refuse broken settings.
      const isPipeline = wantsPipeline(request, settings.current().keep_going);
      const task = await (isPipeline ? pipelines.open(caller, request) : dispatcher.start(caller, request));
      const invocation = invocations.of(task, receiptBytes);
      const reason = invocation.reason === 'finished' ? 'finished' : 'started';
      return { ...invocation, reason, unreceived: await waits.unreceived(task.workspace_id) };
    },
    wait(request, { caller, signal }) {
      pipelines.supply(caller);
      return waits.wait(caller, request, signal);
    },
    acknowledge: ({ delivery, received }) => inbox.acknowledge(delivery, received),
    attend(_, { caller, notify, setFeed }) {
      pipelines.supply(caller);
      setFeed(
        'inbox',
        feedInbox(supervisor, caller, (state) => notify('inbox', state)),
      );
      return inboxStateOf(supervisor, caller);
    },
    prompts: (_, { caller }) =>
      [...prompts.open.values()]
        .filter(({ task }) => !caller.nested || !task.record.owner?.conversation)
        .map((prompt) => promptForViewer(prompt, isPerson(caller))),
    async answer(request, { caller }) {
      const reply = await prompts.answer(caller, request);
      const { id, owner } = await tasks.find(reply.invocation_id);
      const left = [...prompts.open.values()].filter(
        ({ source, task: { record } }) =>
          source === 'seat' && (record.owner?.part_of ?? record.id) === (owner?.part_of ?? id),
      );
      const whole = owner?.kind === pipelineName ? { invocation_id: owner.flow } : { round_id: owner?.part_of };
      return { ...reply, ...whole, prompts_left: left.length || undefined };
    },
    try_rules: (request, { caller }) =>
      tryRules(request, caller.env, { policy: supervisor.policy, machine, settings: settings.current() }),
    async cancel(request, { caller }) {
      const { reply, delivery } = await waits.cancel(caller, request);
      return { reply: { invocation: reply.task, round: reply.round }, delivery };
    },
    cancel_all: (_, { caller }) => cancelAll(supervisor, caller),
    async steer(request, { caller }) {
      const task = await tasks.find(request.invocation_id);
      await workspaces.checkMayActOn(caller, task, `seatmux steer ${task.id} TEXT`);
      if (!(await pipelines.steer(caller, task.id, request)))
        steer(tasks.latest(task), tasks.live.get(task.id), caller, request, settings.current());
      return invocations.of(await tasks.find(task.id), receiptBytes);
    },
    handover: (request, { caller }) => handover.act(caller, request),

    async round(request, { caller }) {
      const { workspace_id, ...reply } = await meetings.run(caller, request);
      return { ...reply, unreceived: await waits.unreceived(workspace_id) };
    },
    decide: (request, { caller }) => meetings.decide(caller, request),
    timeline: (request) => timelineOf(supervisor, request),

    worktree({ action, ...request }, { caller }) {
      if (action === 'land') return landings.open(caller, request);
      if (action === 'keep') return keepCandidate(supervisor, caller, { ...request, action });
      return worktreeActions.act(caller, { ...request, action });
    },
    push: ({ invocation_id }, { caller }) => worktreeActions.push(caller, invocation_id),
    review: ({ invocation_id }, { caller }) => worktreeActions.review(caller, invocation_id),
    async prune({ dry_run: isDryRun = false, history: bounds, worktrees_before }, { caller }) {
      const reply = await worktreeActions.prune(caller, isDryRun, worktrees_before);
      const goneWorktrees = reply.removed.map(({ path }) => path);
      return { ...reply, history: bounds && (await pruner.prune({ ...bounds, goneWorktrees, isDryRun })) };
    },

    members: (request, { caller }) => listMembers({ ...supervisor, caller, settings: settings.strict() }, request),
    providers: (_, { caller }) => providerCards({ ...supervisor, caller, settings: settings.current() }),
    provider_version: async ({ provider }, { caller }) => ({
      version: await lookUpVersion(memberNamed(settings.current(), provider), { roster, machine, caller }),
    }),
    sessions: (request, { caller }) =>
      listOutsideThreads({ ...supervisor, caller, settings: settings.strict() }, request),
    provider_models: ({ provider }, { caller }) =>
      supervisor.cliModels.list(memberNamed(settings.current(), provider), caller, settings.current()),
    cooldowns: () => cooldowns.all(),
    async clear_cooldown({ provider, model }) {
      const id = provider && memberNamed(settings.current(), provider).provider.id;
      const cleared = cooldowns.clear(id, model);
      await pipelines.hurry(id);
      // An open control room shows cooldowns with the settings.
      events.emit('settings');
      return { cleared: cleared.map((cooldown) => ({ ...cooldown, message: undefined })) };
    },

    list: (request, { caller }) => history.list(caller, request),
    read: (request, { caller }) => history.read(caller, request),
    cards: async ({ limit = 20 }) => cards.ofTasks(await cards.recentTasks(limit)),
    seat_card: async ({ invocation_id }) => (await cards.ofSeats([await tasks.lastOnSeatOf(invocation_id)]))[0]!,
    meeting_cards: async ({ limit = 20 }) => cards.ofMeetings(await newestMeetings(database, limit)),
    async show(request, { caller }) {
      const record = await history.show(caller, request);
      return request.masked ? maskedRecord(record) : record;
    },
    preview: ({ id }) => history.preview(id),
    search: (request, { caller }) => finder.search(caller, request),
    usage: ({ since }) => usageSince(database, since),
    usage_totals: ({ since, by }) => usageTotals(database, by, since, Date.now()),
    events: (request, { signal }) => readEvents(database, request, signal),
    allowed_since: ({ since }) => allowedSince(database, since),

    watch({ only }, { caller, notify, setFeed }) {
      pipelines.supply(caller);
      setFeed('room', feedRoom(supervisor, { caller, only, send: (update) => notify('room', update) }));
    },
    follow: ({ invocation_id: id }, peer) =>
      peer.setFeed(`task ${id}`, feedTranscript(supervisor, id, peer.sendTranscript)),
    unfollow: ({ invocation_id: id }, peer) => peer.setFeed(`task ${id}`),
    watch_alerts: (_, { notify, setFeed }) =>
      setFeed(
        'alerts',
        alerts.feed((alert) => void notify('alert', alert)),
      ),
    rooms: () => ({ open: alerts.rooms.size }),

    mark_read: ({ invocation_id }, { caller }) =>
      isPerson(caller) ? markRead(database, tasks, invocation_id) : undefined,
    message_seat: async (request, { caller }) => ({
      outcome: (await pipelines.takeMessage(caller, request)) ? 'steered' : await seatMessages.send(caller, request),
    }),
    async continue_seat(request, { caller }) {
      if (!(await pipelines.continue(caller, request))) await seatMessages.continue(caller, request);
    },
    send_back: (request, { caller }) => sendBack(supervisor, caller, request),
    rename_seat: (request, { caller }) => rename(tasks, caller, request),
    archive_seat: (request) => archive(tasks, seatMessages, request),

    take_over: (request, { caller }) => takeOver.open(caller, request),
    hand_back: ({ screen_id }) => takeOver.handBack(screen_id),
    open_boss: (request, { caller }) => bosses.open(caller, request),
    view_screen(request, { caller, notify, setFeed }) {
      const screen = screens.find(request.screen_id);
      screen.fit(caller, request.size);
      setFeed(
        `screen ${request.screen_id}`,
        feedScreen(screen, request, (update) => notify('screen', update)),
      );
    },
    leave_screen: ({ screen_id }, peer) => peer.setFeed(`screen ${screen_id}`),
    type: (request, { caller }) => screens.type(caller, request),

    team: (request, { caller }) => teams.act(caller, request),
    async teams({ cwd, watch }, { caller, notify, setFeed }) {
      // A folder with no team is not an error here.
      if (cwd !== undefined) await registry.at(caller, cwd).catch(() => {});
      if (watch)
        setFeed(
          'teams',
          feedTeams(registry, (board) => notify('team', board)),
        );
      return Promise.all((await registry.present()).map((team) => boardOf(team)));
    },
    pass_gate: (request, { caller }) => teams.pass(caller, request),
    shelve_node: (request, { caller }) => teams.shelve(caller, request),
    unmark: (request, { caller }) => teams.unmark(caller, request),
    change_team: (request, { caller }) => teams.reshape(caller, request),
  };
}
