import type { Home } from '../../../src/settings/home.ts';
import { openHistory } from '../../../src/store/migrations.ts';
import type { Database, Statement } from '../../../src/store/sqlite.ts';
import type { Clock } from './clock.ts';
import type { FakeMachine } from './machine.ts';
import { startSupervisor, type Call, type Ground, type Request } from './supervisor.ts';

/** The database faults that a test can inject. They stay in effect when the supervisor restarts. */
export interface Disk {
  isFull: boolean;
  commits: number;
  /** The supervisor dies as soon as `commits` has reached this. */
  crashAt?: number;
}

/** The supervisor died before it replied. */
export class ConnectionLost extends Error {
  readonly code = 'connection_lost';
}

const never = new Promise<never>(() => {});

/** One run of a supervisor. After it dies, all its calls to the database or the machine hang forever. */
export class Daemon {
  isListening = true;
  isDead = false;
  /** Resolves when the supervisor has died and released the database. */
  readonly gone: Promise<void>;
  readonly wired: ReturnType<typeof startSupervisor>;
  private readonly died: Promise<void>;
  private onDeath!: () => void;
  private readonly underWay = new Set<Promise<unknown>>();

  constructor(
    home: Home,
    env: Record<string, string>,
    private readonly machine: FakeMachine,
    private readonly disk: Disk,
    private readonly clock: Clock,
    extend: Ground['extend'],
  ) {
    const opened = clock.track(openHistory(home.database));
    this.died = new Promise((resolve) => (this.onDeath = resolve));
    this.gone = this.died.then(async () => {
      await Promise.allSettled(this.underWay);
      // Do not use `close`: it would wait behind a query that hangs. Disconnecting rolls back any open transaction.
      await (await opened)['disconnect']();
    });
    this.wired = opened.then((database) =>
      startSupervisor({
        home,
        env,
        extend,
        database: this.guardedDatabase(database),
        machine: this.guardedMachine(),
        stopListening: () => void (this.isListening = false),
        exit: () => database.settled().then(() => this.die()),
      }),
    );
  }

  serve(method: Request, params: unknown, call: Call): Promise<unknown> {
    const lost = this.died.then(() => Promise.reject(new ConnectionLost(`The supervisor died during ${method}.`)));
    return Promise.race([lost, this.wired.then(({ serve }) => serve(method, params, call))]);
  }

  /** Resolves when the supervisor has finished its start-up recovery, or has died during it. */
  get started(): Promise<unknown> {
    return Promise.race([this.wired, this.died]);
  }

  die(): void {
    if (this.isDead) return;
    [this.isDead, this.isListening] = [true, false];
    for (const child of this.machine.children) child.vanish();
    this.clock.dropTimers();
    this.onDeath();
    void this.clock.track(this.gone);
  }

  private whileAlive<Result>(start: () => Promise<Result>): Promise<Result> {
    if (this.isDead) return never;
    const work = this.clock.track(start());
    this.underWay.add(work);
    return work.finally(() => {
      this.underWay.delete(work);
      return this.isDead ? never : undefined;
    });
  }

  /** Every statement passes through the private `step`, so a crash also stops the writes that were already queued. */
  private guardedDatabase(database: Database): Database {
    const { disk } = this;
    const step = database['step'].bind(database);
    database['step'] = <Row>(statement: Statement) =>
      this.whileAlive(async () => {
        const isCommit = statement[0] === 'COMMIT';
        if (isCommit && disk.isFull) throw new Error('SQLITE_FULL: database or disk is full');
        const rows = await step<Row>(statement);
        if (isCommit && ++disk.commits === disk.crashAt) this.die();
        return rows;
      });
    return database;
  }

  private guardedMachine(): FakeMachine {
    const immediate = ['inherited', 'homeBeside', 'tempFolder'];
    return new Proxy(this.machine, {
      get: (machine, name: string) => {
        const member = Reflect.get(machine, name);
        if (typeof member !== 'function' || immediate.includes(name)) return member;
        return (...args: unknown[]) => this.whileAlive(async () => member.apply(machine, args));
      },
    });
  }
}
