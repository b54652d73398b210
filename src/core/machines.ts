import type { LocalMachine } from '../process/local-machine.ts';
import type { Environment, Machine } from '../process/machine.ts';
import { RemoteMachine } from '../process/remote/remote-machine.ts';
import { Refusal } from '../protocol/refusal.ts';
import { thisMachine } from '../protocol/task.ts';
import { machineSettings, type Settings } from '../settings/schema.ts';
import { didYouMean } from '../text/nearest.ts';

/** This machine, and those that the settings name. */
export class Machines {
  /** Keyed by name and settings, so running work keeps its link when the settings change. */
  private readonly others = new Map<string, RemoteMachine>();

  constructor(
    readonly local: LocalMachine,
    private readonly settings: () => Settings,
  ) {}

  named(name: string | undefined): Machine {
    if (name === undefined || name === thisMachine) return this.local;
    const settings = this.settings();
    const own = machineSettings(settings, name);
    if (!own) {
      const known = [thisMachine, ...Object.keys(settings.machines)];
      throw new Refusal('unknown_machine', `There is no machine named ${JSON.stringify(name)}.`, {
        next: `${didYouMean(name, known)}Use one of: ${known.join(', ')}. The settings can add others.`,
      });
    }
    const options = { name, via: own.via, env: own.env, timeoutSeconds: own.timeout_seconds };
    const key = JSON.stringify(options);
    const machine = this.others.get(key) ?? new RemoteMachine({ ...options, local: this.local });
    this.others.set(key, machine);
    return machine;
  }

  /** Connects to a machine. Refuses if the link asks a question, because a request has no pane to answer it in. */
  async reached(name: string | undefined, env: Environment): Promise<Machine> {
    const machine = this.named(name);
    const question = await machine.connect(env);
    if (question === undefined) return machine;
    throw new Refusal('machine_unreachable', `The link to ${name} is closed, and opening it asks: ${question}`, {
      next: 'Start a task there and answer in its pane, or give the key to ssh-agent. Then try again.',
    });
  }

  async disconnect(): Promise<void> {
    await Promise.all([...this.others.values()].map((machine) => machine.disconnect()));
  }
}

/** Whether a machine can be queried now. Callers with a shared lock set `isHurried` to skip other machines. */
export function mayAsk(machine: Machine, isHurried = false): boolean {
  return machine.name === undefined || (machine.isConnected && !isHurried);
}
