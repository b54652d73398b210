// The two ways in which a test's MCP client reaches seatmux's MCP server.
import { PassThrough } from 'node:stream';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { serveMcp } from '../../src/mcp/server.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { builtRoot } from './command.ts';

/** `seatmux mcp`, as a host starts it. */
export function serverAsProcess([node, ...args]: string[], env: Record<string, string>, cwd: string) {
  // The SDK adds these from the test's own environment unless they are given.
  const unset = { LOGNAME: undefined, SHELL: undefined, TERM: undefined, USER: undefined };
  return new StdioClientTransport({ command: node, args: [...args, 'mcp'], env: { ...unset, ...env }, cwd });
}

/** The same server on a pair of streams, which saves a process. It reaches the supervisor over its socket as usual. */
export function serverInTest(env: Record<string, string>) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const served = serveMcp({ home: locateHome(env), install: describeInstall(builtRoot), env, stdin, stdout }, {});
  // Despite its name, this transport only carries messages over two streams, so it serves a client too.
  const transport = new StdioServerTransport(stdout, stdin);
  transport.onclose = () => stdin.end();
  const close = transport.close.bind(transport);
  return Object.assign(transport, { close: () => close().then(() => served) });
}
