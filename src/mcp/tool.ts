import type * as z from 'zod';
import type { Client } from '../client/client.ts';
import { acknowledge, waitOnce } from '../client/waiting.ts';
import { idSchema } from '../protocol/arguments.ts';
import type { WaitReply } from '../protocol/replies.ts';
import type { Delivered, Method, Params, Result } from '../protocol/requests.ts';
import { jsonBytes } from '../text/bytes.ts';
import type { Elicitation } from './elicitation.ts';
import type { Host } from './host.ts';
import { afterWait, nextBytes } from './next-step.ts';
import type { Ringer } from './ringer.ts';

export interface Call {
  client: Client;
  host: Host;
  signal: AbortSignal;
  ringer: Pick<Ringer, 'willRing'>;
  /** Absent if the host cannot show a dialog. */
  elicitation?: Elicitation;
}

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  schema: Schema;
  /** The reply's schema, without `next` and `notice`, which every reply may have. */
  reply: z.ZodObject;
  /** `dispatches` sends something to a model, so it can cause anything that a seat can do. `destroys` can lose work. */
  effect: 'reads' | 'changes' | 'dispatches' | 'destroys';
  run(args: z.infer<Schema>, call: Call): Promise<Delivered<{ next: string }>>;
}

/** Arguments that every tool accepts in addition to its own. */
export const commonArguments = {
  manager_session_id: idSchema.optional(),
};

export function tool<Schema extends z.ZodObject>(definition: Tool<Schema>): Tool {
  return definition;
}

export const budgetOf = (host: Host): number => host.replyBytes - nextBytes;

/**
 * Builds a `run` that sends the tool's arguments and the fields of `added` to the supervisor, and adds `next` to the
 * reply.
 */
export function relay<M extends Method, Added extends Partial<Params<M>>>(
  method: M,
  added: (host: Host) => Added,
  next: string | ((reply: Result<M>, willRing: boolean) => string),
): (args: Omit<Params<M>, keyof Added>, call: Call) => Promise<Delivered<{ next: string }>> {
  return async (args, { client, host, ringer }) => {
    const reply = await client.request(method, { ...args, ...added(host) } as Params<M>);
    return { reply: { ...reply, next: typeof next === 'string' ? next : next(reply, ringer.willRing) } };
  };
}

/** Waits. If something needs the person, asks them in the host's dialog, and keeps waiting if that gets an answer. */
export async function waitAsking(params: Params<'wait'>, call: Call): Promise<Delivered<WaitReply>> {
  const { client, host, signal, elicitation } = call;
  const start = performance.now();
  const msLeftOf = (seconds: number): number => Math.max(0, Math.floor(start + seconds * 1000 - performance.now()));
  for (let { wait_seconds } = params; ; wait_seconds = msLeftOf(params.wait_seconds) / 1000) {
    const waited = await waitOnce(client, { ...params, wait_seconds }, signal);
    const { updates, rounds, team = [] } = waited.reply;
    const prompts = [...updates, ...rounds.flatMap(({ seats }) => seats)].flatMap((turn) => turn.prompts ?? []);
    const ids = [
      ...prompts.flatMap(({ answerable, prompt_id }) => (answerable ? [] : prompt_id)),
      ...team.flatMap(({ gate_id }) => gate_id ?? []),
    ];
    if (!elicitation || ids.length === 0) return waited;
    const timeout = AbortSignal.timeout(msLeftOf(Math.max(params.wait_seconds, host.waitSeconds)));
    if (!(await elicitation.ask(ids, AbortSignal.any([signal, timeout])))) return waited;
    await acknowledge(client, waited.delivery, false);
  }
}

/**
 * Waits once after a dispatch or an answer, and adds the result to the reply. The action has already taken effect, so a
 * failed wait must not look like a refusal.
 */
export async function withWait<Started extends object>(
  started: Started,
  id: string,
  call: Call,
  wait_seconds = call.host.waitSeconds,
): Promise<Delivered<Started & { next: string }>> {
  const { host } = call;
  const max_bytes = Math.max(2000, budgetOf(host) - jsonBytes(started));
  const waited = await waitAsking({ ids: [id], wait_seconds, max_bytes }, call).catch(() => undefined);
  const next = waited ? afterWait(waited.reply, call.ringer.willRing) : 'Call wait.';
  // `warnings` comes first, so that the boss first reads of any members that a round lost.
  return { ...waited, reply: { warnings: waited?.reply.warnings, ...started, wait: waited?.reply, next } };
}
