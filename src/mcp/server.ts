import type { Readable, Writable } from 'node:stream';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { Client, type ClientOptions } from '../client/client.ts';
import { acknowledge } from '../client/waiting.ts';
import { limits } from '../protocol/limits.ts';
import { Refusal } from '../protocol/refusal.ts';
import { jsonBytes } from '../text/bytes.ts';
import { Chats, type Chat } from './chats.ts';
import { Elicitation } from './elicitation.ts';
import { HistoryNotice } from './history-notice.ts';
import { BossIdentity, describeHost, type HostFlags } from './host.ts';
import { bossInstructions, seatInstructions } from './instructions.ts';
import { checkNotLeftOut, offeredTools, runsInSeat } from './offer.ts';
import { refusalResult, toolResult } from './result.ts';
import { BossSettings } from './boss-settings.ts';
import { StdioTransport } from './stdio-transport.ts';
import { parseCall } from './tool-arguments.ts';

const progressSeconds = 10;

interface ServerOptions extends Omit<ClientOptions, 'caller'> {
  stdin: Readable;
  stdout: Writable;
}

/** Runs the MCP server until the host disconnects. It holds no work, so it can be closed or restarted at any time. */
export async function serveMcp(options: ServerOptions, hostFlags: HostFlags): Promise<void> {
  const { stdin, stdout, install, env } = options;
  const settings = new BossSettings(options.home.settings);
  const history = new HistoryNotice(options.home.folder);
  // The notice is read after the call, because the call may have started the supervisor that found the damage.
  const withHistory = (notice: string | undefined, roomBytes = Infinity): string | undefined =>
    [notice, history.take(roomBytes)].filter(Boolean).join('\n') || undefined;
  const isSeat = await runsInSeat(options);
  const instructions = isSeat ? seatInstructions : bossInstructions(settings.current());
  const server = new Server(
    { name: 'seatmux', version: install.version },
    { capabilities: { tools: { listChanged: true } }, instructions },
  );
  const transport = new StdioTransport(stdin, stdout);
  const identity = new BossIdentity(env, process.ppid);
  const receipts = new Set<Promise<void>>();
  const chats = new Chats(options, () => settings.current());

  const dialog = new Elicitation(
    (form, signal) => server.elicitInput(form, { signal, timeout: limits.waitSeconds * 1000 }),
    () => new Client({ ...options, caller: { kind: 'user' } }),
  );

  server.setRequestHandler(ListToolsRequestSchema, () => {
    settings.takeToolsChanged();
    return { tools: offeredTools(settings.current(), isSeat) };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    const notice = settings.takeNotice();
    if (settings.takeToolsChanged()) server.sendToolListChanged().catch(() => {});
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
      checkNotLeftOut(params.name, settings.current());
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
