import {
  answerArguments,
  cancelArguments,
  clearArguments,
  handoverArguments,
  membersArguments,
  listArguments,
  readArguments,
  startArguments,
  steerArguments,
  waitArguments,
  worktreeArguments,
} from '../protocol/arguments.ts';
import { newId } from '../protocol/ids.ts';
import { decideArguments, roundArguments } from '../protocol/meeting-arguments.ts';
import {
  answerReply,
  cancelReply,
  decideReply,
  handoverReply,
  listReply,
  readReply,
  roundReply,
  startReply,
  waitReply,
} from '../protocol/replies.ts';
import { clearReply, membersReply } from '../protocol/roster.ts';
import { invocationSchema } from '../protocol/task.ts';
import { teamArguments } from '../protocol/team-arguments.ts';
import { teamReply } from '../protocol/team.ts';
import { worktreeReply } from '../protocol/worktree.ts';
import type { Host } from './host.ts';
import {
  afterHandover,
  afterRead,
  afterRound,
  afterStart,
  afterWait,
  afterWorktree,
  howToCollect,
  howToGoOn,
  readOn,
} from './next-step.ts';
import { budgetOf, relay, tool, waitAsking, withWait, type Tool } from './tool.ts';

const waited = { warnings: waitReply.shape.warnings, wait: waitReply.optional() };
/** Not zero, because a wait of zero seconds counts as polling. */
const glanceSeconds = 0.001;
const nothing = (): object => ({});
const requestId = (): { request_id: string } => ({ request_id: newId() });
const budget = (host: Host): { max_bytes: number } => ({ max_bytes: budgetOf(host) });

export const tools: Tool[] = [
  tool({
    name: 'start_agent',
    description:
      'Give a task to another coding-agent CLI, in a new seat (provider, cwd) or an earlier thread (session_id).',
    schema: startArguments,
    reply: startReply.extend(waited),
    effect: 'dispatches',
    async run({ wait, ...request }, call) {
      const started = await call.client.request('start', { ...request, ...requestId() });
      if (wait) return withWait(started, started.invocation_id, call);
      return { reply: { ...started, next: afterStart(call.ringer.willRing) } };
    },
  }),
  tool({
    name: 'wait',
    description: 'Block until a task or round ends, asks or fails, and return that.',
    schema: waitArguments,
    reply: waitReply,
    effect: 'reads',
    async run(request, call) {
      const { host } = call;
      const params = { ...request, wait_seconds: request.wait_seconds ?? host.waitSeconds, max_bytes: budgetOf(host) };
      const { reply, delivery } = await waitAsking(params, call);
      return { reply: { ...reply, next: afterWait(reply, call.ringer.willRing) }, delivery };
    },
  }),
  tool({
    name: 'answer_prompt',
    description:
      "Answer a seat's permission request (decision) or question (answers). A denied seat continues without that call.",
    schema: answerArguments,
    reply: answerReply.extend(waited),
    effect: 'dispatches',
    async run({ wait, ...request }, call) {
      const answered = await call.client.request('answer', { ...request, ...requestId() });
      // Promise no ring while other prompts are open: a prompt that the boss has already seen does not ring again.
      if (!wait) return { reply: { ...answered, next: howToCollect(call.ringer.willRing && !answered.prompts_left) } };
      // A prompt wakes a wait only once. If the boss has already seen another open prompt, a full wait would only time
      // out.
      const seconds = answered.prompts_left ? glanceSeconds : undefined;
      return withWait(answered, answered.round_id ?? answered.invocation_id, call, seconds);
    },
  }),
  tool({
    name: 'cancel',
    description: 'End a task or a round, and its processes. It undoes nothing.',
    schema: cancelArguments,
    reply: cancelReply,
    effect: 'changes',
    async run(request, { client, host }) {
      const { reply, delivery } = await client.request('cancel', { ...request, ...budget(host) });
      const next = reply.round
        ? 'The meeting can go on with run_round.'
        : reply.invocation?.output_truncated
          ? readOn(reply.invocation)
          : howToGoOn(reply.invocation ? [reply.invocation] : []);
      return { reply: { ...reply, next }, delivery };
    },
  }),
  tool({
    name: 'run_round',
    description:
      'Hold a meeting: open it with title, members and cwd, or continue it with group_id. Each of seats sees the record and answers prompt once. Then wait. By default hold two parallel rounds, then post your summary as a prompt with no seats.',
    schema: roundArguments,
    reply: roundReply.extend(waited),
    effect: 'dispatches',
    async run({ wait, ...request }, call) {
      const started = await call.client.request('round', { ...request, ...requestId(), ...budget(call.host) });
      if (wait && started.round) return withWait(started, started.round.round_id, call);
      return { reply: { ...started, next: afterRound(started, call.ringer.willRing) } };
    },
  }),
  tool({
    name: 'decide_answers',
    description:
      'In a meeting with review: publish an answer to the record, or keep it private. It cannot be reworded, nor decided twice.',
    schema: decideArguments,
    reply: decideReply,
    effect: 'changes',
    run: relay('decide', nothing, ({ status }) => (status === 'review' ? 'Decide the other answers.' : 'Call wait.')),
  }),
  tool({
    name: 'list',
    description: 'Recent tasks and conversations of every chat, without answers.',
    schema: listArguments,
    reply: listReply,
    effect: 'reads',
    run: relay('list', budget, 'Call read_conversation with a conversation_id for its briefs and answers.'),
  }),
  tool({
    name: 'read_conversation',
    description: "Read a conversation's briefs and answers (default: yours), or one long text by message_id.",
    schema: readArguments,
    reply: readReply,
    effect: 'reads',
    run: relay('read', budget, afterRead),
  }),
  tool({
    name: 'list_members',
    description: 'The providers, models, posts and machines that you may use. The model "*" means any: pass none.',
    schema: membersArguments,
    reply: membersReply,
    effect: 'reads',
    run: relay(
      'members',
      budget,
      'Call start_agent with a provider, or with a post as seat. Give a native post to your own subagent.',
    ),
  }),
  tool({
    name: 'clear_provider_cooldown',
    description: 'Allow a provider again, only when the person says its login, billing or quota is fixed.',
    schema: clearArguments,
    reply: clearReply,
    effect: 'changes',
    run: relay('clear_cooldown', nothing, 'Call start_agent again.'),
  }),
  tool({
    name: 'handover',
    description:
      "Only when the person asks: pass all of this chat's tasks, prompts and meetings to another chat. With no arguments, lists the offered workspaces.",
    schema: handoverArguments,
    reply: handoverReply,
    effect: 'changes',
    run: relay('handover', budget, afterHandover),
  }),
  tool({
    name: 'steer',
    description: 'Send a running task a new requirement or a correction. Never ask for progress.',
    schema: steerArguments,
    reply: invocationSchema,
    effect: 'dispatches',
    run: relay('steer', requestId, (_, willRing) => howToCollect(willRing)),
  }),
  tool({
    name: 'worktree',
    description:
      "Act on a task's worktree. land (then wait) merges it only if the result passes the check. merge checks nothing. update brings in the base. keep discards the other best_of candidates.",
    schema: worktreeArguments,
    reply: worktreeReply,
    effect: 'destroys',
    async run(request, { client, host, ringer }) {
      // Only `land` needs a request id, and an older supervisor would refuse the field for any action.
      const once = request.action === 'land' ? requestId() : {};
      const reply = await client.request('worktree', { ...request, ...once, ...budget(host) });
      return { reply: { ...reply, next: afterWorktree(reply, ringer.willRing) } };
    },
  }),
  tool({
    name: 'team',
    description:
      "Lead a project's standing team of departments, when the person asks. Start with board, and follow next. Reports arrive through wait. Only the person passes a gate.",
    schema: teamArguments,
    reply: teamReply,
    effect: 'dispatches',
    run: async (request, { client, host }) => ({
      reply: await client.request('team', { ...request, ...requestId(), ...budget(host) }),
    }),
  }),
];
