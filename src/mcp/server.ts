import type { Readable, Writable } from 'node:stream';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema, type Tool } from '@modelcontextprotocol/sdk/types.js';
import { Client, type ClientOptions } from '../client/client.ts';
import { acknowledge } from '../client/waiting.ts';
import { limits } from '../protocol/limits.ts';
import { Refusal } from '../protocol/refusal.ts';
import { jsonBytes } from '../text/bytes.ts';
import { Chats, type Chat } from './chats.ts';
import { Elicitation } from './elicitation.ts';
import { HistoryNotice } from './history-notice.ts';
import { BossIdentity, describeHost, type HostFlags } from './host.ts';
import { instructionsWith } from './instructions.ts';
import { listedTools } from './listed-tools.ts';
import { refusalResult, toolResult } from './result.ts';
import { BossSettings } from './boss-settings.ts';
import { StdioTransport } from './stdio-transport.ts';
import { parseCall } from './tool-arguments.ts';

const progressSeconds = 10;

interface FrontOptions extends Omit<ClientOptions, 'caller'> {
  stdin: Readable;
  stdout: Writable;
}

/** The MCP front. It holds no work, so it can be closed or restarted at any time. Settles when the host has gone. */
export async function serveMcp(options: FrontOptions, hostFlags: HostFlags): Promise<void> {
  const { stdin, stdout, install, env } = options;
  const settings = new BossSettings(options.home.settings);
  const history = new HistoryNotice(options.home.folder);
  // It is read after the call, which may have started the supervisor that found the trouble.
  const withHistory = (notice: string | undefined, roomBytes = Infinity): string | undefined =>
    [notice, history.take(roomBytes)].filter(Boolean).join('\n') || undefined;
  const server = new Server(
    { name: 'seatmux', version: install.version },
    { capabilities: { tools: { listChanged: true } }, instructions: instructionsWith(settings.rule) },
  );
  const transport = new StdioTransport(stdin, stdout);
  const identity = new BossIdentity(env, process.ppid);
  const receipts = new Set<Promise<void>>();
  const chats = new Chats(options, () => settings.current());

  const dialog = new Elicitation(
    (form, signal) => server.elicitInput(form, { signal, timeout: limits.waitSeconds * 1000 }),
    () => new Client({ ...options, caller: { kind: 'user' } }),
  );

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: withPosts(settings.currentPosts()) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    const notice = settings.takeNotice();
    if (settings.takePostsChanged()) server.sendToolListChanged().catch(() => {});
    let chat: Chat | undefined;
    let hasDelivered = false;
    let progress = 0;
    const ticker = setInterval(() => {
      if (progressToken === undefined) return;
      progress += progressSeconds;
      const message = `Waiting for seats: ${progress} s`;
      sendNotification({ method: 'notifications/progress', params: { progressToken, progress, message } }).catch(
        () => {},
      );
    }, progressSeconds * 1000);
    try {
      const { tool, bossId, args } = parseCall(params.name, params.arguments);
      const host = describeHost(hostFlags, server.getClientVersion());
      host.replyBytes -= jsonBytes({ notice });
      const origin = { clientName: server.getClientVersion()?.name, meta: params._meta, env };
      chat = chats.calling(await identity.of(bossId, params._meta?.threadId), host.name, origin);
      const { client, ringer } = chat;
      ringer.beginCall();
      const elicitation = server.getClientCapabilities()?.elicitation?.form && dialog;
      const { reply, delivery } = await tool.run(args, { client, host, signal, elicitation, ringer });
      if (delivery) {
        hasDelivered = true;
        const receipt = transport.written(requestId, signal).then((written) => acknowledge(client, delivery, written));
        receipts.add(receipt);
        void receipt.then(() => receipts.delete(receipt));
      }
      return toolResult({ ...reply, notice: withHistory(notice, host.replyBytes - jsonBytes(reply)) }, host.textBytes);
    } catch (error) {
      return refusalResult(Refusal.from(error), withHistory(notice));
    } finally {
      clearInterval(ticker);
      chat?.ringer.endCall(hasDelivered);
    }
  });

  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  await server.connect(transport);
  await closed;
  chats.leave();
  await Promise.all(receipts);
  chats.close();
}

/** The tools, with `seat` narrowed to the posts that the settings enable. */
function withPosts(posts: string[]): Tool[] {
  return listedTools.map((tool) => {
    const { properties } = tool.inputSchema;
    if (!properties?.seat || posts.length === 0) return tool;
    const seat = { ...properties.seat, enum: posts };
    return { ...tool, inputSchema: { ...tool.inputSchema, properties: { ...properties, seat } } };
  });
}
