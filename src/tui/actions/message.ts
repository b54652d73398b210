import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { Result } from '../../protocol/requests.ts';
import type { HeldMessage } from '../../protocol/seat.ts';
import { hasEnded } from '../../protocol/status.ts';
import { workerOf } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { ChoiceField, TextField } from '../sheets/fields.ts';
import { openForm, type FormOptions } from '../sheets/form.ts';

/** Opens the form for a message to this task's seat. `text` is added to what the person has written there so far. */
export function openMessage(room: Room, task: TaskCard, text?: string): void {
  const message = openForm(room, `message ${task.seat_id}`, () => new Message(room, task));
  message.takeInHeld();
  if (text) message.add(text);
}

export function wordFor({ outcome }: Result<'message_seat'>): string {
  const phrases = {
    steered: 'Sent. The seat reads it at its next step.',
    held: 'It will be sent after this turn.',
    started: 'Sent as a follow-up.',
    withdrawn: 'The message is taken back.',
  } as const;
  return t(phrases[outcome]);
}

/** The form for a message. It also edits a held message, which stays held until the form is sent. */
class Message implements FormOptions {
  readonly text = new TextField('Message', { isLong: true });
  readonly when = new ChoiceField<'now' | 'after'>('Send', () => this.timings());
  readonly fields = [this.text, this.when];
  private replaced?: HeldMessage;

  constructor(
    private readonly room: Room,
    private readonly first: TaskCard,
  ) {}

  /** The seat's latest task, which may have changed since the draft was begun. */
  get task(): TaskCard {
    return this.room.state.latestOn(this.first.seat_id) ?? this.first;
  }

  /** The task whose seat can hold a message. A pipeline has none until its work begins, or if it has candidates. */
  private get holder(): TaskCard | undefined {
    const { task } = this;
    if (task.pipeline) return this.room.state.lineup.workOf(task);
    return task.meeting || task.part_of?.step === 'review' ? undefined : task;
  }

  get title(): string {
    return t('Message to {provider} · {title}', { provider: workerOf(this.task), title: this.task.title });
  }

  add(text: string): void {
    this.text.box.replace([this.text.value, text].filter(Boolean).join('\n\n'));
  }

  takeInHeld(): void {
    const { held } = this.holder ?? this.task;
    if (held?.request_id === this.replaced?.request_id) return;
    const written = this.text.value === this.replaced?.message.trim() ? undefined : this.text.value;
    this.replaced = held;
    this.text.box.replace([held?.message, written].filter(Boolean).join('\n\n'));
    this.text.options.placeholder = held && t('Send it empty to take the message back.');
  }

  async submit(): Promise<string> {
    const { replaced } = this;
    const reply = await this.room.link
      .request('message_seat', {
        invocation_id: this.task.invocation_id,
        request_id: newId(),
        message: this.text.value ?? '',
        when: this.when.value ?? 'after',
        forward: replaced?.forward,
        replaces: replaced?.request_id,
      })
      .catch((error: unknown) => {
        if (Refusal.from(error).code === 'not_found') this.replaced = undefined;
        throw error;
      });
    return wordFor(reply);
  }

  private timings(): ['now' | 'after', string][] | string {
    const { status, access } = this.task;
    if (hasEnded(status)) return t(access === 'read' ? 'as a follow-up, read-only' : 'as a follow-up');
    const now: ['now', string] = ['now', t('now, to steer it')];
    const after: ['after', string] = ['after', t('after this turn')];
    if (!this.holder) return [now];
    if (this.replaced?.forward) return [after];
    return this.replaced ? [after, now] : [now, after];
  }
}
