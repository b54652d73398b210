import pLimit from 'p-limit';
import { logFailure } from '../../core/log.ts';
import type { Events } from '../../core/tasks/events.ts';
import { changedSubjects, indexedPassages, markIndexed, savePassage, type Subject } from '../../store/search.ts';
import type { Database, Statement } from '../../store/sqlite.ts';
import { passagesOf, recordOf } from './passages.ts';

const delayMs = 2000;
/** A write blocks the database, so each is kept short. */
const charactersPerWrite = 16 * 1024;

/** Updates the search index after a delay, so that no task waits for it. The backlog is in the store. */
export class Indexer {
  private readonly oneAtATime = pLimit(1);
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    events: Events,
  ) {
    events.on('task', () => this.soon()).on('flow', () => this.soon());
    this.soon();
  }

  /** Never rejects. Whatever fails to be indexed is retried on the next call. */
  catchUp(): Promise<void> {
    const { database } = this;
    const failed = (error: unknown): void => void (database.isClosed || logFailure(error));
    return this.oneAtATime(async () => {
      // During shutdown, leave the rest to the next supervisor.
      for (const subject of await changedSubjects(database))
        if (!database.isClosed) await this.index(subject).catch(failed);
    }).catch(failed);
  }

  private soon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.catchUp();
    }, delayMs).unref();
  }

  private async index(subject: Subject): Promise<void> {
    const { database } = this;
    const record = await recordOf(database, subject);
    if (!record) return;
    const indexed = new Set(await indexedPassages(database, subject));
    const fresh = (await passagesOf(database, record)).filter(({ name }) => !indexed.has(name));
    const writes: Statement[] = [];
    let characters = 0;
    for (const [index, passage] of fresh.entries()) {
      const text = await passage.read();
      writes.push(...savePassage(subject, indexed.size + index, passage, text));
      characters += text.length;
      if (characters < charactersPerWrite) continue;
      await database.write(writes.splice(0));
      characters = 0;
    }
    await database.write([...writes, markIndexed(subject)]);
  }
}
