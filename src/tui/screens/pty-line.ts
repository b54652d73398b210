import { troubleOf } from '../../protocol/refusal.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { Input } from '../../protocol/screen.ts';
import { hasEnded } from '../../protocol/status.ts';
import { label } from '../../render/rows.ts';
import { workerOf } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { dismisses, leaveKey, RawInput, typingKeys } from './raw-input.ts';

/** Forwards keys to a running seat's PTY, for a program that prompts there. It never shows or stores what is typed. */
export class PtyLine implements Sheet {
  private readonly reader = new RawInput(
    (input) => this.take(input),
    () => this.leave(),
  );

  constructor(
    private readonly room: Room,
    private readonly task: TaskCard,
  ) {}

  readonly passThrough = (text: string): void => this.reader.read(text);

  keys(): LiveBinding[] {
    return bind(typingKeys, this);
  }

  leave(): void {
    this.room.close(this);
  }

  heightIn(): number {
    return 3;
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const title = t("Typing to {provider}'s terminal", { provider: workerOf(this.task) });
    const state = `${palette.accent(leaveKey)} ${t('leave')}`;
    const words = this.isOver
      ? t('The task has ended, so keys go nowhere.')
      : t('Only what the program echoes is shown or kept.');
    const rows = [palette[this.isOver ? 'attention' : 'quiet'](label(words, inside(area).width))];
    return panel({ area, palette, tone: 'accent', title, state, rows });
  }

  private get isOver(): boolean {
    return hasEnded(this.room.state.tasks.get(this.task.invocation_id)?.status ?? 'interrupted');
  }

  private take(all: Input[]): void {
    const input = all.filter((each) => !('mouse' in each));
    if (this.isOver) return void (dismisses(input) && this.leave());
    if (input.length === 0) return;
    const { room, task } = this;
    // Not `room.attempt`, which would redraw after every key. Only an error needs a redraw.
    room.link.type({ id: task.invocation_id, input }).catch((error: unknown) => room.warn(troubleOf(error)));
  }
}
