// Codex's request to run a command does not say whether the model asked to leave the sandbox. A reason from the model
// implies that it did, but the reason is optional, and a rule's reason replaces it. So seatmux also looks up the
// original call in the thread's log.
import * as z from 'zod';
import type { Placement } from '../../../protocol/prompt.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { parseJson } from '../parsing.ts';
import { overruledReason } from './allow-rules.ts';

const tailBytes = 512 * 1024;
const ruleReason = /^`[^]*` requires approval/;

const threadSchema = z.object({ thread: z.object({ path: z.string() }) });
const outputSchema = z.object({ stdout: z.string() });
const entrySchema = z.object({
  type: z.literal('response_item'),
  payload: z.object({
    call_id: z.string(),
    name: z.string().optional(),
    arguments: z.string().optional(),
    input: z.string().optional(),
    output: z.unknown().optional(),
  }),
});
type Entry = z.infer<typeof entrySchema>['payload'];

const argumentsSchema = z.object({ sandbox_permissions: z.string().nullish() });

/** One of the person's own `prompt` rules matches the command, so they want to be asked. */
export function isAskedByRule(reason: string | null | undefined): boolean {
  return ruleReason.test(reason ?? '') && !reason?.endsWith(overruledReason);
}

export async function placementOf(
  rpc: JsonRpc,
  { threadId, itemId, reason }: { threadId: string; itemId?: string; reason?: string | null },
): Promise<Placement> {
  if (reason && !ruleReason.test(reason)) return 'outside';
  const entries = await lastEntries(rpc, threadId).catch(() => []);
  const call = entries.findLast((entry) => entry.call_id === itemId && entry.arguments !== undefined);
  const given = argumentsSchema.safeParse(parseJson(call?.arguments)).data;
  if (given) return given.sandbox_permissions === 'require_escalated' ? 'outside' : 'inside';

  // Codex's current models run commands from scripts, and a command cannot be traced to a line of a script.
  const scripts = entries.filter(({ name, call_id }) => name === 'exec' && !hasEnded(call_id, entries));
  const mayLeave = scripts.some(({ input }) => input?.includes('require_escalated'));
  return scripts.length === 0 || mayLeave ? 'unknown' : 'inside';
}

/**
 * A script that outlasts its call keeps running in a cell,
 * until a `wait` for that cell no longer reports it as running.
 */
function hasEnded(callId: string, entries: Entry[]): boolean {
  const outputOf = (id: string): string | undefined =>
    JSON.stringify(entries.find((entry) => entry.call_id === id && entry.output !== undefined)?.output);
  const cellOf = (output: string | undefined): string | undefined =>
    /Script running with cell ID (\w+)/.exec(output ?? '')?.[1];
  const output = outputOf(callId);
  const cell = cellOf(output);
  if (cell === undefined) return output !== undefined;
  const waits = entries.filter((entry) => entry.name === 'wait' && entry.arguments?.includes(`"${cell}"`));
  return waits.map(({ call_id }) => outputOf(call_id)).some((each) => each !== undefined && !cellOf(each));
}

async function lastEntries(rpc: JsonRpc, threadId: string): Promise<Entry[]> {
  const { thread } = await rpc.request('thread/read', { threadId }, threadSchema);
  // `fs/readFile` would send the whole log, which grows to many megabytes.
  const command = ['tail', '-c', String(tailBytes), thread.path];
  const sandboxPolicy = { type: 'dangerFullAccess' };
  const { stdout } = await rpc.request('command/exec', { command, sandboxPolicy }, outputSchema);
  return stdout.split('\n').flatMap((line) => entrySchema.safeParse(parseJson(line)).data?.payload ?? []);
}
