// For commands that start a CLI in their own process, with no supervisor.
import type { Caller } from '../core/caller.ts';
import { Machines } from '../core/machines.ts';
import { Roster } from '../core/roster/roster.ts';
import { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { newId } from '../protocol/ids.ts';
import type { Settings } from '../settings/schema.ts';
import type { Context } from './context.ts';

export function ownMachine({ install }: Context): LocalMachine {
  return new LocalMachine({ homeId: newId(), ownCommand: install.command });
}

/** This roster ignores cooldowns. */
export function ownRoster(
  context: Context,
  settings: Settings,
): { machines: Machines; roster: Roster; caller: Caller } {
  const machines = new Machines(ownMachine(context), () => settings);
  const caller = { kind: 'user', nested: false, env: { ...context.env } as Environment } as const;
  return { machines, caller, roster: new Roster(machines, { binding: () => undefined }) };
}
