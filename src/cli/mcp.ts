import './zod-settings.ts';
import type { HostFlags } from '../mcp/host.ts';
import { serveMcp } from '../mcp/server.ts';
import { runCommand } from './run-command.ts';

/** `seatmux mcp`, which is bundled into one file of its own. */
export function mcp(root: string, flags: HostFlags): Promise<void> {
  return runCommand(root, (context) => serveMcp(context, flags));
}
