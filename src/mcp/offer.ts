// Every request of a chat carries the tools that this server lists, so it lists only those that the chat can use.
import type { Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js';
import { Client, type ClientOptions } from '../client/client.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Settings } from '../settings/schema.ts';
import { groupsLeftOut } from '../settings/tool-groups.ts';
import { listedTools } from './listed-tools.ts';

/** The only tools that the supervisor lets a seat call. */
const toolsForSeats = ['list', 'read_conversation', 'list_members'];

/** A frozen supervisor must not keep a host from starting. */
const answerWithinMs = 1000;

/**
 * Asks the supervisor, because Codex removes the seat's marker from the environment of its MCP servers. With no answer
 * the server lists every tool, which is safe: the supervisor checks each call again.
 */
export async function runsInSeat(options: Omit<ClientOptions, 'caller'>): Promise<boolean> {
  const client = new Client({ ...options, caller: { kind: 'script' } });
  const answer = client.requestIfRunning('may_act', {}).then(
    () => false,
    (error: unknown) => Refusal.from(error).code === 'nested_dispatch',
  );
  const timeout = new Promise<boolean>((resolve) => setTimeout(resolve, answerWithinMs, false).unref());
  return Promise.race([answer.finally(() => client.close()), timeout]);
}

export function enabledPosts({ posts }: Settings): string[] {
  return Object.keys(posts).filter((name) => posts[name]?.enabled);
}

export function offeredTools(settings: Settings, isSeat: boolean): ListedTool[] {
  const leftOut = groupsLeftOut(settings);
  const hiddenArguments = leftOut.flatMap((group) => group.arguments ?? []);
  const posts = enabledPosts(settings);
  return listedTools
    .filter(({ name }) => (isSeat ? toolsForSeats.includes(name) : !leftOut.some(({ tools }) => tools.includes(name))))
    .map((tool) => {
      const properties = { ...tool.inputSchema.properties };
      for (const name of hiddenArguments) delete properties[name];
      if (properties.seat && posts.length > 0) properties.seat = { ...properties.seat, enum: posts };
      return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
    });
}

/** A host may still have the tool list from before the setting changed. */
export function checkNotLeftOut(tool: string, settings: Settings): void {
  const group = groupsLeftOut(settings).find(({ tools }) => tools.includes(tool));
  if (!group) return;
  throw new Refusal('unsupported', `The setting tools.${group.name} turns off the tool ${tool}.`, {
    next: `Tell the person. They can turn it on with \`seatmux config set tools.${group.name} true\`.`,
  });
}
