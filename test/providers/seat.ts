import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as base } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { tempFoldersOn } from '../../src/process/temp-folders.ts';
import type { Answer } from '../../src/protocol/prompt.ts';
import type { Image, Provider, SeatEvent, SeatRequest } from '../../src/providers/provider.ts';
import { ownSettingsOf } from '../../src/core/seats/own-settings.ts';
import { filesIn } from '../../src/core/seats/seat-files.ts';
import { slashCommandIn } from '../../src/core/tasks/brief.ts';
import { openSandbox, type Sandbox } from '../support/sandbox.ts';
import { shared } from '../support/shared.ts';

export const allow: Answer = { decision: 'allow' };

type EventOf<Type> = Extract<SeatEvent, { type: Type }>;
type Options = Partial<SeatRequest> & { env?: Record<string, string> };
export type Seat = Awaited<ReturnType<typeof startSeat>>;

/** Gives each test a sandbox, and `open` to start seats in it. The seats are ended before the sandbox is removed. */
export const test = base.extend<{ box: Sandbox; open: (provider: Provider, options?: Options) => Promise<Seat> }>({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = await openSandbox();
    await use(box);
    await box.close();
  },
  open: async ({ box }, use) => {
    const seats: Seat[] = [];
    await use(async (provider, options = {}) => seats[seats.push(await startSeat(box, provider, options)) - 1]);
    await Promise.all(seats.map((seat) => seat.end()));
  },
});

/** One seat that several tests share. The model's list of requests is cleared for each test. */
export function sharedSeat(provider: Provider, options: Options, prepare?: (box: Sandbox) => void) {
  const take = shared(async (onEnd) => {
    const box = await openSandbox();
    onEnd(box.close);
    prepare?.(box);
    async function open(more?: Options) {
      const seat = await startSeat(box, provider, { ...options, ...more });
      onEnd(seat.end);
      return seat;
    }
    return { box, seat: await open(), open };
  });
  return async () => {
    const taken = await take();
    taken.box.model.requests.length = 0;
    return taken;
  };
}

async function startSeat(box: Sandbox, provider: Provider, { env, ...choices }: Options) {
  const machine = new LocalMachine({ homeId: 'test' });
  const request: SeatRequest = {
    cwd: box.project,
    tier: 'ask',
    access: 'write',
    options: {},
    tempFolders: await tempFoldersOn(machine, box.env),
    filesFolder: mkdtempSync(join(box.root, 'files-')),
    inherited: box.env,
    ...choices,
  };
  const ownSettings = await ownSettingsOf(provider, machine, request.cwd, box.env);
  const launch = provider.launch({ ...request, ownSettings });
  const files = filesIn(request.filesFolder, machine);
  for (const [name, text] of Object.entries(launch.files ?? {})) await files.write(name, text);
  const variables = Object.entries({ ...box.env, ...launch.env, ...env }).filter(([, value]) => value !== undefined);
  const command = {
    argv: [...provider.command, ...launch.args],
    cwd: request.cwd,
    env: Object.fromEntries(variables),
  };
  let terminal = '';
  const child = await machine.spawn(command, randomUUID(), (text) => (terminal += text));
  const gone = child.exited.then(({ code }) => Promise.reject(new Error(`It exited with code ${code}: ${terminal}`)));
  gone.catch(() => {});

  const events: SeatEvent[] = [];
  let turnStart = 0;
  let onEvent: ((event: SeatEvent) => void) | undefined;
  const waiters = new Set<() => void>();
  const thread = provider.connect(child, { ...request, files }, (event) => {
    events.push(event);
    onEvent?.(event);
    for (const wake of waiters) wake();
  });

  /** The events of one type since the last brief. */
  const all = <Type extends SeatEvent['type']>(type: Type) =>
    events.slice(turnStart).filter((event): event is EventOf<Type> => event.type === type);

  function first<Type extends SeatEvent['type']>(type: Type): Promise<EventOf<Type>> {
    const found = new Promise<EventOf<Type>>((resolve, reject) => {
      const look = () => {
        const [[event], [finished]] = [all(type), all('finished')];
        if (!event && !finished) return;
        waiters.delete(look);
        if (event) resolve(event);
        else reject(new Error(`The turn ended with no ${type}: ${JSON.stringify(finished)}`));
      };
      waiters.add(look);
      look();
    });
    return Promise.race([found, gone]);
  }

  /** Starts a turn. If `answer` is given, every prompt of the turn gets that answer. */
  function send(brief: string, answer?: Answer, images?: Image[]) {
    turnStart = events.length;
    onEvent = (event) => answer && event.type === 'prompt' && thread.answer(event.key, answer);
    thread.send(`Your task: ${brief}`, slashCommandIn(brief), images);
  }

  function probe() {
    turnStart = events.length;
    thread.probe();
    return finished();
  }

  async function finished() {
    const { outcome, deniedTools } = await first('finished');
    expect(all('finished')).toHaveLength(1);
    const joined = (type: 'text' | 'thinking') =>
      all(type)
        .map(({ text }) => text)
        .join('');
    const asks = all('prompt').map(({ ask }) => ask);
    return {
      outcome,
      deniedTools,
      asks,
      text: joined('text'),
      thinking: joined('thinking'),
      usage: all('usage').at(-1)?.usage,
    };
  }

  return {
    thread,
    events,
    all,
    first,
    send,
    probe,
    finished,
    output: child.output,
    session: () => events.find((event) => event.type === 'session'),
    turn(brief: string, answer: Answer = { decision: 'deny' }) {
      send(brief, answer);
      return finished();
    },
    end: () => child.end().then(() => child.exited),
  };
}

/** The body of the latest request to the scripted model that offered tools. */
export function lastModelCall({ model }: Sandbox) {
  return model.requests.findLast(({ body }) => body?.tools?.length > 0).body;
}

export const modelCalls = ({ model }: Sandbox) => model.requests.filter(({ dialect }) => dialect !== 'other');

export const tool = (name: string, input: object) => `[[tool ${name} ${JSON.stringify(input)}]]`;
