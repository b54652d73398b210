import type { JsonRpc } from '../json-rpc.ts';
import type { Notification, Opened } from './messages.ts';

/** What can outlive a task in a warm process: the turns of subagents, and commands that the model can still type into. */
export class Leftovers {
  /** The running turn of each thread. */
  private readonly turns = new Map<string, string>();
  /** The thread of each running command. */
  private readonly commands = new Map<string, string>();
  private renewals = 0;

  constructor(private readonly rpc: JsonRpc) {}

  hear({ method, params }: Notification): void {
    if (method === 'turn/started') this.turns.set(params.threadId, params.turnId);
    if (method === 'turn/completed') this.turns.delete(params.threadId);
    if (method === 'item/started' && params.item.type === 'commandExecution')
      this.commands.set(params.item.id, params.threadId);
    if (method === 'item/completed') this.commands.delete(params.item.id);
  }

  isRunning(threadId: string, turnId: string): boolean {
    return this.turns.get(threadId) === turnId;
  }

  /** Stops every turn that still runs, with its commands. Returns how many there were. */
  stopTurns(): number {
    const running = [...this.turns];
    this.turns.clear();
    for (const [threadId, turnId] of running) {
      this.rpc.call('turn/interrupt', { threadId, turnId }, () => this.endCommands(threadId));
    }
    return running.length;
  }

  endCommands(threadId: string): void {
    this.rpc.call('thread/backgroundTerminals/clean', { threadId });
  }

  /**
   * Revokes an earlier task's approval of a shell that is still open, without ending a running server. Codex asks
   * before it types into a command that started under a different sandbox, so the new turn's sandbox differs by an
   * unused path.
   */
  renewedSandbox({ thread, sandbox }: Opened, unusedPath: string): object | undefined {
    const threads = new Set(this.commands.values());
    // A subagent keeps the sandbox that it started with.
    for (const threadId of threads) if (threadId !== thread.id) this.endCommands(threadId);
    if (!threads.has(thread.id) || !sandbox?.writableRoots) return undefined;
    return { ...sandbox, writableRoots: [...sandbox.writableRoots, `${unusedPath}-${++this.renewals}`] };
  }
}
