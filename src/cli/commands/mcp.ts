import type { HostFlags } from '../../mcp/host.ts';
import { serveMcp } from '../../mcp/server.ts';
import type { Context, ExitCode } from '../context.ts';

export function mcp({ home, install, env, stdin, stdout }: Context, flags: HostFlags): ExitCode {
  return serveMcp({ home, install, env, stdin, stdout, hostFlags: flags });
}
