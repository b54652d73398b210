// The only file that knows the sqlite3 package, which its makers no longer maintain.
import pLimit from 'p-limit';
import type sqlite3 from 'sqlite3';
import type * as z from 'zod';
import { Damage, markDamaged } from './damage.ts';

type Value = string | number | Buffer | null;
export type Statement = [sql: string, ...values: Value[]];

const damageCodes = ['SQLITE_CORRUPT', 'SQLITE_NOTADB'];

/** One connection, so one queue: a read never sees half of a transaction, and always sees those asked for before it. */
export class Database {
  isClosed = false;
  private readonly queue = pLimit(1);
  private readonly prepared = new Map<string, sqlite3.Statement>();

  private constructor(
    private readonly connection: sqlite3.Database,
    private readonly path: string,
  ) {}

  static async open(path: string): Promise<Database> {
    const driver = (await import('sqlite3')).default;
    return new Promise((resolve, reject) => {
      const connection: sqlite3.Database = new driver.Database(path, (error) =>
        error ? reject(error) : resolve(new Database(connection, path)),
      );
    });
  }

  all<Row>(...statement: Statement): Promise<Row[]> {
    return this.queue(() => this.step<Row>(statement));
  }

  async one<Row>(...statement: Statement): Promise<Row | undefined> {
    return (await this.all<Row>(...statement))[0];
  }

  /** A stored record. SQLite keeps no checksums, so broken JSON is how damage inside a sound page shows. */
  parse<Record>(schema: z.ZodType<Record>, json: string): Record {
    try {
      return schema.parse(JSON.parse(json));
    } catch (error) {
      throw error instanceof SyntaxError ? this.damage(error) : error;
    }
  }

  /** Commits all of the statements, or none. */
  write(statements: Statement[]): Promise<void> {
    return this.transaction(async () => {
      for (const statement of statements) await this.step(statement);
    });
  }

  /** As `write`, for several statements in one text. */
  writeScript(sql: string): Promise<void> {
    return this.transaction(() => call((done) => this.connection.exec(sql, done)));
  }

  /** Once every write that was asked for so far has been tried. */
  settled(): Promise<void> {
    return this.queue(() => {});
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.queue(async () => {
      for (const statement of this.prepared.values()) await call((done) => statement.finalize(done));
      this.prepared.clear();
      await call((done) => this.connection.close(done));
    });
  }

  private transaction(work: () => Promise<void>): Promise<void> {
    return this.queue(async () => {
      await this.step(['BEGIN IMMEDIATE']);
      try {
        await work();
        await this.step(['COMMIT']);
      } catch (error) {
        // Some errors, such as a full disk, have rolled back already.
        await this.step(['ROLLBACK']).catch(() => {});
        throw error;
      }
    });
  }

  private async step<Row>([sql, ...values]: Statement): Promise<Row[]> {
    try {
      const statement = this.prepared.get(sql) ?? (await this.prepare(sql));
      return await new Promise((resolve, reject) => {
        statement.all<Row>(values, (error, rows) => (error ? reject(error) : resolve(rows)));
      });
    } catch (error) {
      throw damageCodes.includes((error as { code?: string }).code ?? '') ? this.damage(error) : error;
    }
  }

  private damage(cause: unknown): Damage {
    markDamaged(this.path);
    return new Damage(this.path, cause);
  }

  private async prepare(sql: string): Promise<sqlite3.Statement> {
    let statement!: sqlite3.Statement;
    await call((done) => (statement = this.connection.prepare(sql, done)));
    this.prepared.set(sql, statement);
    return statement;
  }
}

function call(start: (done: (error?: Error | null) => void) => unknown): Promise<void> {
  return new Promise((resolve, reject) => void start((error) => (error ? reject(error) : resolve())));
}
