// Copilot CLI's dialect of ACP. It sends notices and errors as if they were the model's text, and ends a failed turn
// like a successful one. seatmux tells them apart by subscribing to Copilot CLI's own events.
import * as z from 'zod';
import type { SeatFiles, TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { lenient, optionalText } from '../parsing.ts';
import { Gate } from './copilot-gate.ts';
import type { AskingLink, Dialect, News } from './dialect.ts';
import { blockedByHook } from './hooks.ts';
import type { CallUpdate, Update } from './messages.ts';

const extension = 'github.com/copilot';

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  data: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; agentId: typeof optionalText; data: z.ZodObject<Shape> }> =>
  z.object({ type: z.literal(type), agentId: optionalText, data: z.object(data) });
const count = z.number().catch(0);
const message = z.string();

const eventSchema = z.discriminatedUnion('type', [
  event('session.info', { message }),
  event('session.warning', { message, warningType: optionalText }),
  event('session.error', { message, statusCode: lenient(z.number()) }),
  event('assistant.usage', { inputTokens: count, outputTokens: count }),
  event('system.notification', {}),
  event('model.call_failure', { errorMessage: optionalText, statusCode: lenient(z.number()) }),
  // Copilot CLI omits an event's data if the data is large.
  z.object({ type: z.literal('hook.start'), agentId: optionalText, data: lenient(z.object({ hookType: z.string() })) }),
  z.object({ type: z.literal('hook.end'), agentId: optionalText, data: z.unknown().optional() }),
]);
type Event = z.infer<typeof eventSchema>;

const labels = { 'session.info': 'Info', 'session.warning': 'Warning', 'session.error': 'Error' };

const subagentSchema = z.object({ agent_type: z.string(), prompt: z.string() });
const outputSchema = z.object({
  content: optionalText,
  message: optionalText,
  contents: lenient(z.array(z.object({ exitCode: lenient(z.number()) }))),
});

export function copilotDialect(files: SeatFiles | undefined): Dialect {
  const gate = files && new Gate(files);
  /** The text of each notice that has come as an event, and is about to come as a message. */
  const notices: string[] = [];
  let failed: TurnEnd | undefined;
  let ended: TurnEnd | undefined;

  function hear({ type, agentId, data }: Event, link: AskingLink): News | undefined {
    if (type === 'session.info' || type === 'session.warning' || type === 'session.error')
      notices.push(`${labels[type]}: ${data.message}`);
    switch (type) {
      case 'session.info':
        return undefined;
      case 'model.call_failure': {
        const message = data.errorMessage ?? 'A call of the model failed.';
        return { type: 'blocked', code: blockCodeOf(message, data.statusCode) ?? 'provider_error', message };
      }
      case 'session.warning':
        if (data.warningType !== 'policy_blocked' || agentId) return { type: 'warning', text: data.message };
        return void (failed = blockedByHook(data.message));
      case 'session.error':
        return void (agentId ?? (failed = failure(data.message, blockCodeOf(data.message, data.statusCode))));
      case 'assistant.usage':
        failed = undefined;
        return { type: 'called', usage: { input_tokens: data.inputTokens, output_tokens: data.outputTokens } };
      case 'system.notification':
        return agentId ? undefined : { type: 'woke' };
      case 'hook.end':
        return void gate?.hooksEnded();
      case 'hook.start':
        gate?.hooksStarted(link);
        return data?.hookType === 'agentStop' && !agentId ? { type: 'answered' } : undefined;
    }
  }

  function withoutNotice(update: Update): Update {
    if (update.sessionUpdate !== 'agent_message_chunk' || !update.content) return update;
    const { text } = update.content;
    const at = notices.indexOf(text);
    if (at >= 0) notices.splice(0, at + 1);
    // Copilot CLI drops events while its client lags, so this may be an error whose event was lost.
    // If the model wrote the text, a usage event follows and clears `failed`.
    else if (text.startsWith('Error: ')) failed = failure(text, blockCodeOf(text));
    return at >= 0 ? { ...update, content: undefined } : update;
  }

  return {
    clientMeta: { [extension]: { events: eventSchema.options.map(({ shape }) => shape.type.value) } },
    commands: {
      keepsTier: ({ name }) => /^(context|usage|env|init|review|security-review)$/.test(name),
      refused: /^(allow-all|autopilot|cwd|every|after|fleet|remote|reset-allowed-tools|session)$/,
    },
    restate: withoutNotice,
    updated: (update) => void ('toolCallId' in update && gate?.note(update)),
    call: restateCall,
    // The shell tool has no `cwd` input, and a `cd` does not carry over to the next command.
    action: ({ action }) => (action.type === 'command' ? { ...action, cwd: undefined } : action),
    subagentTool: 'task',
    notified(method, params, link) {
      const heard = method === `${extension}/sessionEvent` ? eventSchema.safeParse(params).data : undefined;
      return heard && hear(heard, link);
    },
    // Ignore a reply's usage, which covers the whole thread and not this turn.
    tokens: (each) => ('stopReason' in each ? { input_tokens: 0, output_tokens: 0 } : undefined),
    settle() {
      gate?.promptEnded();
      [ended, failed] = [failed, undefined];
      return Promise.resolve([]);
    },
    failure: () => ended,
  };
}

function restateCall(call: CallUpdate): CallUpdate {
  if (call.status === 'pending' && call.kind === 'other' && subagentSchema.safeParse(call.rawInput).success)
    return { ...call, name: 'task', status: 'in_progress' };
  const output = outputSchema.safeParse(call.rawOutput).data;
  if (!output) return call;
  const exit_code = output.contents?.find(({ exitCode }) => exitCode !== undefined)?.exitCode;
  return { ...call, rawOutput: { output: output.content ?? output.message, exit_code } };
}
