import type { HostLink } from '../client/host-link.ts';
import type { RoomLink } from '../client/room-link.ts';
import { serverEntry, type PaneHost } from '../hosts/host.ts';
import { hostNamed, hosts } from '../hosts/hosts.ts';
import type { Params } from '../protocol/requests.ts';
import type { Context } from './context.ts';

/** Builds the request that starts a host, connected to this home for this run only. `args` come from the person. */
export function bossRequest(
  { install, home, env }: Context,
  host: PaneHost,
  cwd: string,
  args: string[],
): Params<'open_boss'> {
  const connecting = host.connecting(serverEntry(host, install.paths, home, Object.keys(env)));
  return { provider: host.id, cwd, connecting, args };
}

/** Lets the control room start a boss in `cwd`, as `seatmux boss` does. */
export function withHosts(link: RoomLink, context: Context, cwd: string): HostLink {
  const isHost = (provider: string): boolean => hosts.some((host) => host.id === provider && 'connecting' in host);
  return {
    ...link,
    clis: async () => (await link.request('providers', {})).map((card) => ({ ...card, isHost: isHost(card.provider) })),
    openBoss: (name) => link.request('open_boss', bossRequest(context, hostNamed(name), cwd, [])),
  };
}
