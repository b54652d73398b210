import type { Environment, Guard } from '../../process/machine.ts';
import type { Bounds } from '../../process/sandbox/bounds.ts';
import { leavesSandbox, type Answer, type Ask } from '../../protocol/prompt.ts';
import { shellWord } from '../../text/shell-word.ts';
import type { Confinement } from '../policy/confinement.ts';
import type { Scope } from '../policy/scope.ts';
import type { LiveTask } from './live-task.ts';
import type { Prompts } from './prompts.ts';

/** Caps the open host prompts, because a command that tries many hosts would flood the person with them. */
const mostOpenHosts = 10;
const unanswered: Answer = { decision: 'deny', reason: 'Nobody could answer the request now.' };

/** Decides on bounds and network access for the sandboxed commands of one stage of a task. */
export class TaskSandbox implements Guard {
  /** Commands that were allowed to leave the sandbox and have not started yet. */
  private readonly exits: string[] = [];
  private readonly hosts = new Map<string, Promise<Answer>>();
  /** How to refuse each connection that waits for an answer, by its prompt's key. */
  private readonly waiting = new Map<string, () => void>();
  private isClosed = false;

  constructor(
    private readonly task: LiveTask,
    private readonly scopeNow: () => Scope,
    private readonly confinement: Confinement,
    private readonly prompts: Prompts,
  ) {}

  bounds(): Promise<Bounds> {
    return this.confinement.boundsOf(this.scopeNow(), this.task.record.provider);
  }

  async boundsFor(script: string): Promise<Bounds | 'outside'> {
    if (this.isClosed) throw new Error('Its task has ended.');
    const exit = this.exits.indexOf(script);
    if (exit < 0) return this.bounds();
    this.exits.splice(exit, 1);
    return 'outside';
  }

  /** One answer applies to every connection to that host and port, because one command may open hundreds. */
  mayConnect(host: string, port: number | undefined): Promise<Answer> {
    const target = `connect ${host}:${port}`;
    const known = this.hosts.get(target);
    if (this.isClosed || (!known && this.waiting.size >= mostOpenHosts)) return Promise.resolve(unanswered);
    const answer = known ?? this.askAbout(target, host, port);
    this.hosts.set(target, answer);
    return answer;
  }

  /** Raises a seat's prompt. A command that is marked to leave the sandbox does so once it is allowed. */
  raise(key: string, ask: Ask, respond: (answer: Answer) => void): void {
    const { task, prompts } = this;
    const action = ask.kind === 'permission' ? ask.action : undefined;
    const leaves = action?.type === 'command' && (action.sandbox === 'outside' || leavesSandbox(action.command));
    if (!leaves) return prompts.raise(task, this.scopeNow, key, ask, respond);
    const leaving = { ...ask, action: { ...action, sandbox: 'outside', isConfined: false } } as const;
    prompts.raise(task, this.scopeNow, key, leaving, (answer) => {
      if (answer.decision === 'allow') this.exits.push(action.command);
      respond(answer);
    });
  }

  /** Opens a sandbox shell for the duration of `use`. `use` gets a command line that runs `line` in the sandbox. */
  async around<Result>(line: string, env: Environment, use: (confined: string) => Promise<Result>): Promise<Result> {
    const shell = await this.task.machine.sandbox.open(env, (await this.bounds()).writable, this);
    try {
      return await use(`exec ${shellWord(shell.path)} -c ${shellWord(`exec /bin/sh -c ${shellWord(line)}`)}`);
    } finally {
      this.close();
      await shell.close();
    }
  }

  /** After this, a running command can reach no host, and no new command can start. */
  close(): void {
    this.isClosed = true;
    this.dropWaiting();
  }

  /** Refuses the connections that nobody has answered. The next try asks again. */
  dropWaiting(): void {
    for (const [target, refuse] of this.waiting) {
      this.prompts.withdraw(this.task, target);
      this.hosts.delete(target);
      refuse();
    }
  }

  private async askAbout(key: string, host: string, port: number | undefined): Promise<Answer> {
    const ask: Ask = {
      kind: 'permission',
      tool_name: 'network',
      input: { host, port },
      action: { type: 'connect', host, port },
    };
    const answer = await new Promise<Answer>((resolve) => {
      this.waiting.set(key, () => resolve(unanswered));
      this.prompts.raise(this.task, this.scopeNow, key, ask, resolve);
    });
    this.waiting.delete(key);
    return answer;
  }
}
