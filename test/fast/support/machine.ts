import { spawnSync } from 'node:child_process';
import { LocalMachine } from '../../../src/process/local-machine.ts';
import type { Command } from '../../../src/process/machine.ts';
import { Agent, missing, type Agents } from './agents.ts';
import { FakeChild } from './child.ts';

/** The only executable that is installed. Its argument names the provider. */
export const agentCommand = '/fake/agent';

/** A check or a worktree's set-up, which runs until the test ends it. */
export interface ShellStep {
  line: string;
  child: FakeChild;
  end(code?: number, output?: string): Promise<void>;
}

/** A landing commits through a shell step. Git is not faked, so this step really runs. */
function commit({ argv, cwd, env }: Command, child: FakeChild): void {
  const { status, stdout } = spawnSync(argv[0]!, argv.slice(1), { cwd, env, encoding: 'utf8' });
  child.print(stdout);
  child.exit({ code: status ?? 1 });
}

/** A machine on which folders and short commands, such as git, are real. Seats and shell steps are faked in memory. */
export class FakeMachine extends LocalMachine {
  readonly children: FakeChild[] = [];

  constructor(
    scratch: string,
    private readonly agents: Agents,
    private readonly steps: ShellStep[],
  ) {
    super({ homeId: 'fake', scratch });
  }

  override async locate(name: string) {
    return name === agentCommand ? name : undefined;
  }

  override async spawn(command: Command) {
    const child = new FakeChild(command);
    const last = command.argv.at(-1)!;
    const end = (code = 0, output = '') => {
      child.print(output);
      child.exit({ code });
      return this.agents.settle();
    };
    this.children.push(child);
    if (command.argv.includes(agentCommand)) new Agent(last, child, this.agents);
    else if (last.includes('core.hooksPath=')) commit(command, child);
    else this.steps.push({ line: last, child, end });
    return child;
  }

  override spawnInTerminal = () => missing('The fake machine has no terminal.');
  override spawnBoss = this.spawnInTerminal;
  override spawnLink = () => missing('The fake machine has no link to another.');
}
