// The agent's requests, turned into prompts and back.
import { isDeepStrictEqual } from 'node:util';
import * as acp from '@agentclientprotocol/sdk';
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import { formRelay } from '../form.ts';
import type { AskingLink, Dialect, Link } from './dialect.ts';
import type { Session } from './handshake.ts';
import { callSchema, type CallUpdate, type Meta } from './messages.ts';
import type { Turn } from './turn.ts';

const onlyReads: Answer = {
  decision: 'deny',
  reason: 'This task is read-only. Change nothing; put your report in your answer.',
};

/** The state of the thread when a request arrives. */
export interface Desk extends Pick<Session, 'denialMeta'> {
  /** Undefined between turns. */
  turn?: Turn;
  dialect: Dialect;
  link: Link;
  /** The prompt is withdrawn after `limitMs`. */
  ask: (ask: Ask, limitMs?: number) => Promise<Answer | undefined>;
}

export async function answerPermission(
  { toolCall, options }: acp.RequestPermissionRequest,
  desk: Desk,
): Promise<acp.RequestPermissionResponse> {
  // The `_always` kinds would outlive this call, so they are never chosen.
  const select = (kind: acp.PermissionOptionKind): acp.RequestPermissionOutcome => {
    const option = options.find((each) => each.kind === kind);
    return option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' };
  };
  const { turn } = desk;
  if (!turn) return { outcome: select('reject_once') };
  if (turn.interrupted) return { outcome: { outcome: 'cancelled' } };
  const update = callSchema.parse(toolCall);
  const call = turn.call(update.toolCallId);
  if (call.wasPermitted) return { outcome: select('allow_once') };
  const answer = await decide(update, turn, desk);
  if (!answer) return { outcome: { outcome: 'cancelled' } };
  if (answer.decision !== 'deny')
    return { ...desk.dialect.grantFields?.(update, answer), outcome: select('allow_once') };
  call.wasDenied = true;
  return { outcome: select('reject_once'), _meta: explain(desk, call.summary, answer.reason) };
}

async function decide(update: CallUpdate, turn: Turn, desk: Desk, limitMs?: number): Promise<Answer | undefined> {
  const { dialect } = desk;
  const call = turn.call(update.toolCallId);
  const ask = call.ask(update);
  const taken = dialect.permission?.(update, { ...desk.link, ask: desk.ask });
  if (taken) return taken;
  const { action } = ask;
  if (action.type === 'read' && action.paths.length === 0) return { decision: 'allow' };
  const mayAsk = !dialect.onlyReads || action.type === 'read' || (action.type === 'command' && dialect.relaysCommands);
  const answer = mayAsk ? await desk.ask(ask, limitMs) : turn.refuse(ask.tool_name, onlyReads);
  call.allowed = answer?.decision === 'allow' ? action : undefined;
  return answer;
}

export async function answerForm(
  params: acp.CreateElicitationRequest,
  desk: Desk,
): Promise<acp.CreateElicitationResponse> {
  if (!desk.turn || !acp.CreateElicitationRequest.isForm(params)) return { action: 'decline' };
  const { message, requestedSchema } = params;
  const { ask, resultOf } = formRelay(message, requestedSchema, { tool_name: 'confirm', input: { message } });
  const answer = await desk.ask(ask);
  if (!answer) return { action: 'cancel' };
  if (answer.decision === 'deny') return { action: 'decline', _meta: explain(desk, message, answer.reason) };
  return resultOf(answer);
}

/** For the requests of a dialect, whose replies have no place for a reason. */
export function askingLink(desk: Desk): AskingLink {
  const { link, turn, ask } = desk;
  return {
    ...link,
    async permit(update, limitMs) {
      if (!turn) return undefined;
      const answer = await decide(update, turn, desk, limitMs);
      turn.call(update.toolCallId)[answer?.decision === 'allow' ? 'wasPermitted' : 'wasDenied'] = true;
      return answer;
    },
    async confirm(update) {
      if (!turn) return undefined;
      const call = turn.call(update.toolCallId);
      const isAllowed = isDeepStrictEqual(call.allowed, call.ask(update).action);
      const answer: Answer | undefined = isAllowed ? { decision: 'allow' } : await decide(update, turn, desk);
      // Some models give several calls the same id.
      call.allowed = undefined;
      return answer;
    },
    async ask(asked) {
      const answer = await ask(asked);
      const subject = asked.kind === 'question' ? asked.questions[0]?.question : asked.tool_name;
      if (answer?.decision === 'deny') turn?.denied(subject ?? '', answer.reason);
      return answer;
    },
  };
}

/** Returns the denial's `_meta`. If the agent reads none, queues the reason on the turn, to be sent as a message. */
function explain({ turn, denialMeta }: Desk, subject: string, reason: string | undefined): Meta | undefined {
  if (!denialMeta) turn?.denied(subject, reason);
  return denialMeta?.(reason);
}
