import type { Caller } from '../../core/caller.ts';
import type { Program } from '../../core/seats/seat-process.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import { LiveScreen } from './live-screen.ts';

/** How long an ended screen is kept. A program can fail before its viewer attaches, and its last screen shows why. */
const lastScreenMs = 30_000;

/** Every interactive program on a PTY: seats that the person took over, `terminal` seats and bosses. */
export class Screens {
  private readonly all = new Map<string, LiveScreen>();
  private readonly starting = new Set<Promise<unknown>>();
  private isClosed = false;

  constructor(
    private readonly tasks: Tasks,
    private readonly events: Events,
  ) {
    events.on('program', ({ id, seat_id, provider, cwd }, program) =>
      this.add(new LiveScreen({ kind: 'terminal', screen_id: id, seat_id, provider, cwd }, program)),
    );
  }

  get cards(): ScreenCard[] {
    return [...this.all.values()].flatMap(({ card, ended }) => (ended ? [] : card));
  }

  /** Describes the open screens that belong to no task. */
  get unfinished(): string[] {
    return this.cards.flatMap(({ kind, provider, cwd }) => {
      if (kind === 'terminal') return [];
      return `${provider} in ${cwd} (${kind === 'boss' ? 'a boss in its pane' : 'a seat that the person holds'})`;
    });
  }

  find(id: string): LiveScreen {
    const screen = this.all.get(id);
    if (screen) return screen;
    throw new Refusal('not_running', 'That program has ended.', { next: 'Open it again.' });
  }

  async open(card: ScreenCard, opener: Caller, start: () => Promise<Program>): Promise<LiveScreen> {
    if (this.isClosed)
      throw new Refusal('supervisor_unavailable', 'The supervisor is stopping.', { next: 'Try again in a moment.' });
    const started = start().then((program) => this.add(new LiveScreen(card, program, opener)));
    this.starting.add(started);
    return started.finally(() => this.starting.delete(started));
  }

  /** What is typed goes to the PTY and nowhere else. */
  type(caller: Caller, { id, input, size }: Params<'type'>): void {
    const texts = input.map((each) => ('keys' in each ? each.keys : 'paste' in each ? each.paste : ''));
    if (Buffer.byteLength(texts.join('')) > limits.briefBytes) {
      throw new Refusal('too_large', `That is more than ${limits.briefBytes / 2 ** 20} MiB, so none of it was typed.`, {
        next: 'Put it in a file, and name the file.',
      });
    }
    if (this.all.has(id)) return this.find(id).type(caller, input, size);
    const pty = this.tasks.live.get(id)?.pty;
    if (pty?.isAlive()) return pty.type(texts.join(''));
    throw new Refusal('not_running', 'No program is running there, so nothing was typed.', {
      next: 'Type again when a program asks for input.',
    });
  }

  async closeAll(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.starting);
    await Promise.all(
      [...this.all.values()].flatMap((screen) => (screen.card.kind === 'terminal' ? [] : screen.end())),
    );
  }

  private add(screen: LiveScreen): LiveScreen {
    const { screen_id } = screen.card;
    this.all.set(screen_id, screen);
    this.events.emit('screens');
    void screen.closed.then(() => {
      const forget = (): void => void this.all.delete(screen_id);
      // Forget a task's screen at once: the task's check gets its own PTY under the same id.
      if (screen.card.kind === 'terminal') forget();
      else setTimeout(forget, lastScreenMs).unref();
      this.events.emit('screens');
    });
    return screen;
  }
}
