import { membersAmong } from './end-tree.ts';
import { idOf, processTable, psTable } from './process-table.ts';

const everyMs = 1000;

/**
 * Remembers the processes that were seen below each leader. On macOS `ps` hides the environment of many processes,
 * Apple's own shells among them, so once such a process has lost its parent nothing else shows whose it is.
 */
export class Sightings {
  private readonly byLeader = new Map<number, string[]>();
  private timer?: NodeJS.Timeout;

  constructor(private readonly onChange: () => void) {}

  get all(): string[] {
    return [...this.byLeader.values()].flat();
  }

  of(leader: number): string[] {
    return this.byLeader.get(leader) ?? [];
  }

  watch(leader: number): void {
    if (processTable !== psTable) return;
    this.byLeader.set(leader, []);
    this.timer ??= this.lookLater();
  }

  forget(leader: number): void {
    this.byLeader.delete(leader);
  }

  private lookLater(): NodeJS.Timeout {
    return setTimeout(() => void this.look(), everyMs).unref();
  }

  private async look(): Promise<void> {
    const rows = await processTable.all().catch(() => undefined);
    this.timer = this.byLeader.size > 0 ? this.lookLater() : undefined;
    if (!rows) return;
    const before = this.all.join();
    for (const [leader, seen] of this.byLeader)
      this.byLeader.set(leader, membersAmong(rows, { leaders: [leader], seen }).map(idOf));
    if (this.all.join() !== before) this.onChange();
  }
}
