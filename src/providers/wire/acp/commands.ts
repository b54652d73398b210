import { setTimeout as delay } from 'node:timers/promises';
import type { SeatRequest, SlashCommand, TurnEnd } from '../../provider.ts';
import { refusedCommand, screenCommands } from '../slash-command.ts';
import type { Dialect } from './dialect.ts';
import type { OfferedCommand } from './messages.ts';

/**
 * How long to wait for the command list, which comes after the thread opens. ACP does not require an agent to send it.
 */
const listWaitMs = { promised: 30_000, optional: 1000 };

/** The slash commands of one agent, and which of them a seat may run. */
export class Commands {
  private offered: OfferedCommand[] = [];
  private onListed?: () => void;
  private readonly listed = new Promise<void>((resolve) => (this.onListed = resolve));

  constructor(
    private readonly request: SeatRequest,
    private readonly rules: Dialect['commands'],
  ) {}

  offer(commands: OfferedCommand[]): void {
    this.offered = commands;
    this.onListed?.();
  }

  /** Returns `unknown` if the agent has no such command, and an outcome if the command is refused. */
  async judge(command: SlashCommand): Promise<'run' | 'unknown' | TurnEnd> {
    await Promise.race([this.listed, delay(listWaitMs[this.rules ? 'promised' : 'optional'], null, { ref: false })]);
    const { name } = command;
    const offered = this.offered.find((each) => each.name === name);
    if (name === 'compact' && (offered || this.rules?.compactsUnlisted)) return 'run';
    if (offered && this.rules?.keepsTier?.(offered)) return 'run';
    if (screenCommands.has(name) || this.rules?.refused?.test(name))
      return refusedCommand(command, "it changes the thread or its permissions, or needs the CLI's own screen");
    if (!offered) return name === 'compact' ? refusedCommand(command, 'the agent does not offer it') : 'unknown';
    if (this.request.tier === 'full' && this.request.access === 'write') return 'run';
    return refusedCommand(
      command,
      'it could run programs without a prompt, so it needs the tier `full` and write access',
    );
  }
}
