// The only file that knows the sqlite3 package, which its makers no longer maintain.
import { rmSync, writeFileSync } from 'node:fs';
import type * as z from 'zod';
import pLimit from 'p-limit';
import type sqlite3 from 'sqlite3';
import { Damage, markDamaged } from './damage.ts';

type Value = string | number | Buffer | null;
export type Statement = [sql: string, ...values: Value[]];

/** Statements to commit together, and what to change in memory once they are stored. */
export interface Writes {
  statements: Statement[];
  onStored?: () => unknown;
}

/** Matches ids by the bound prefix. Returns at most two: enough to tell that a prefix is ambiguous. */
export const byPrefix = (column = 'id'): string => `WHERE ${column} >= ?1 AND ${column} < ?1 || '~' LIMIT 2`;

const damageCodes = ['SQLITE_CORRUPT', 'SQLITE_NOTADB'];
/** The pragmas that neither a copy nor a new connection inherits. */
const carriedPragmas = ['journal_mode', 'synchronous', 'foreign_keys'];

/** One connection and one queue: a read never sees half a transaction, and sees all earlier writes. */
export class Database {
  isClosed = false;
  /** Each is called after every commit. */
  readonly commitListeners = new Set<() => void>();
  private readonly queue = pLimit(1);
  private readonly prepared = new Map<string, sqlite3.Statement>();

  private constructor(
    private connection: sqlite3.Database,
    private readonly path: string,
  ) {}

  static async open(path: string): Promise<Database> {
    return new Database(await connect(path), path);
  }

  /** Writes all that is committed to a new file. It works even when the database's own files were deleted. */
  copyTo(copy: string): Promise<void> {
    return this.queue(() => this.writeCopy(copy));
  }

  /** Makes a copy, lets `putInPlace` move it to the database's path, and reopens. No write comes between. */
  reopenFrom(copy: string, putInPlace: () => void): Promise<void> {
    return this.queue(async () => {
      const pragmas = await Promise.all(carriedPragmas.map((name) => this.pragmaAsSet(name)));
      await this.writeCopy(copy);
      // Close the old connection only after the move. If the move fails, that connection is the only way to the
      // history.
      putInPlace();
      await this.disconnect();
      this.connection = await connect(this.path);
      for (const pragma of pragmas) await this.step(pragma);
      // The journal appears only with the first read, and the caller expects every file to be in place.
      await this.step(['PRAGMA user_version']);
    });
  }

  all<Row>(...statement: Statement): Promise<Row[]> {
    return this.queue(() => this.step<Row>(statement));
  }

  async one<Row>(...statement: Statement): Promise<Row | undefined> {
    return (await this.all<Row>(...statement))[0];
  }

  /** `from` is what follows FROM in the query. */
  async count(...[from, ...values]: Statement): Promise<number> {
    return (await this.one<{ count: number }>(`SELECT count(*) AS count FROM ${from}`, ...values))?.count ?? 0;
  }

  /** Parses a stored record. SQLite keeps no checksums, so broken JSON is treated as damage. */
  parse<Record>(schema: z.ZodType<Record>, json: string): Record {
    try {
      return schema.parse(JSON.parse(json));
    } catch (error) {
      throw error instanceof SyntaxError ? this.damage(error) : error;
    }
  }

  /** The parsed `record` column of each row. `from` is what follows FROM in the query. */
  async records<Record>(schema: z.ZodType<Record>, ...[from, ...values]: Statement): Promise<Record[]> {
    const rows = await this.all<{ record: string }>(`SELECT record FROM ${from}`, ...values);
    return rows.map((row) => this.parse(schema, row.record));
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

  /** Settles once every queued write has been tried. */
  settled(): Promise<void> {
    return this.queue(() => {});
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.queue(() => this.disconnect());
  }

  private async disconnect(): Promise<void> {
    for (const statement of this.prepared.values()) await call((done) => statement.finalize(done));
    this.prepared.clear();
    await call((done) => this.connection.close(done));
  }

  private async pragmaAsSet(name: string): Promise<Statement> {
    const [row] = await this.step<Record<string, string | number>>([`PRAGMA ${name}`]);
    return [`PRAGMA ${name} = ${row?.[name]}`];
  }

  private async writeCopy(copy: string): Promise<void> {
    writeFileSync(copy, '', { mode: 0o600 });
    await this.step(['VACUUM INTO ?', copy]).catch((error: unknown) => {
      rmSync(copy, { force: true });
      throw error;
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
      for (const listener of this.commitListeners) listener();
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

/** One query on another program's database, which is neither created nor changed. */
export async function readForeign<Row>(path: string, ...[sql, ...values]: Statement): Promise<Row[]> {
  const connection = await connect(path, 'read');
  try {
    return await new Promise((resolve, reject) => {
      connection.all<Row>(sql, values, (error, rows) => (error ? reject(error) : resolve(rows)));
    });
  } finally {
    await call((done) => connection.close(done));
  }
}

async function connect(path: string, access?: 'read'): Promise<sqlite3.Database> {
  const driver = (await import('sqlite3')).default;
  const mode = driver.OPEN_FULLMUTEX | (access ? driver.OPEN_READONLY : driver.OPEN_READWRITE | driver.OPEN_CREATE);
  let connection!: sqlite3.Database;
  await call((done) => (connection = new driver.Database(path, mode, done)));
  return connection;
}

function call(start: (done: (error?: Error | null) => void) => unknown): Promise<void> {
  return new Promise((resolve, reject) => void start((error) => (error ? reject(error) : resolve())));
}
