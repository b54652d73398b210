import type { Reach } from '../../client/room-link.ts';
import { newId } from '../../protocol/ids.ts';
import type { Answer, OpenPrompt } from '../../protocol/prompt.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { RoomUpdate } from '../../protocol/room.ts';
import { decisionLook, type Look } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import { Settle } from '../input/settle.ts';
import { TextBox } from '../input/text-box.ts';
import type { Room } from '../room.ts';
import { ShownPrompt } from './shown-prompt.ts';

/** The queue of prompts, and the one that the person is being shown. */
export class Dialog {
  shown?: ShownPrompt;
  readonly settle: Settle;
  private queue: OpenPrompt[] = [];
  /** The only prompt was skipped. It comes back with `recall` or with the next one. */
  private setAside = false;
  private wasBusy = false;

  constructor(readonly room: Room) {
    this.settle = new Settle(() => room.changed());
  }

  get waiting(): number {
    return this.queue.length;
  }

  get live(): boolean {
    return this.settle.live && !this.shown?.sending;
  }

  /** The prompt closed while its text box was open. The box stays, so that the rest of the typing has somewhere to land. */
  get outlived(): boolean {
    return this.shown !== undefined && this.shown.prompt.prompt_id !== this.queue[0]?.prompt_id;
  }

  update(open: ReadonlyMap<string, OpenPrompt>, closed: RoomUpdate['closed']): void {
    const known = new Set(this.queue.map((prompt) => prompt.prompt_id));
    const arrived = [...open.values()].filter((prompt) => !known.has(prompt.prompt_id));
    const queue = [...this.queue.filter((prompt) => open.has(prompt.prompt_id)), ...arrived];
    if (arrived.length > 0) this.setAside = false;

    const id = this.shown?.prompt.prompt_id;
    if (this.shown && id !== undefined && known.has(id) && !open.has(id)) {
      const decision = closed.find(({ prompt_id }) => prompt_id === id);
      const look: Look = decision
        ? decisionLook(decision)
        : { glyph: '–', word: t('no longer waiting'), tone: 'quiet' };
      const answeredHere = this.shown.sending && decision?.by === 'user';
      if (!answeredHere) this.room.say({ ...look, word: `${this.shown.prompt.provider}: ${look.word}` });
    }
    // After a reconnect the prompt under an open box can come back behind others.
    this.queue = queue.sort((one, other) => Number(other.prompt_id === id) - Number(one.prompt_id === id));
    this.showFirst();
  }

  /** Keys that were meant for a text box or a pane may still be on their way when it closes. */
  noteBusy(isBusy: boolean): void {
    if (this.wasBusy && !isBusy) {
      this.settle.changed();
      this.settle.awaitQuiet();
    }
    this.wasBusy = isBusy;
  }

  allow(): void {
    this.send({ decision: 'allow' });
  }

  allowFurther(reach: Reach): void {
    const folder = this.shown?.alwaysIn ?? '';
    const isForTask = reach.patterns_for === 'task';
    this.deliver(async (prompt_id) => {
      await this.room.link.request('answer', { prompt_id, request_id: newId(), decision: 'allow', ...reach });
      this.room.sayDone(
        isForTask ? t('Allowed for the rest of this task') : t('Always allowed in {folder}', { folder }),
      );
    });
  }

  deny(reason?: string): void {
    this.send(reason ? { decision: 'deny', reason } : { decision: 'deny' });
  }

  skip(): void {
    this.setAside = this.queue.length === 1;
    this.queue.push(...this.queue.splice(0, 1));
    this.showFirst();
  }

  recall(): void {
    this.setAside = false;
    this.showFirst();
  }

  setViewing(viewing: boolean): void {
    this.shown?.setViewing(viewing);
    this.settle.changed();
  }

  /** Answers the question in view with the row under the cursor. */
  choose(): void {
    if (this.shown?.form?.onOwnWords) this.openBox('answer');
    else this.acceptQuestion();
  }

  previousQuestion(): void {
    this.shown?.form?.back();
    this.shown?.area.rewind();
    this.settle.changed();
  }

  openBox(purpose: 'reason' | 'answer'): void {
    if (this.shown) this.shown.box = { purpose, text: new TextBox() };
  }

  submitBox(): void {
    const box = this.shown?.box;
    if (!box) return;
    const text = box.text.text.trim();
    if (!this.outlived) {
      if (box.purpose === 'reason') this.deny(text);
      else if (text) this.acceptQuestion(text);
      else return;
    }
    this.closeBox();
  }

  closeBox(): void {
    if (this.shown) this.shown.box = undefined;
    this.settle.changed();
    this.settle.awaitQuiet();
    this.showFirst();
  }

  private acceptQuestion(ownWords?: string): void {
    const answers = this.shown?.form?.accept(ownWords);
    if (answers) return this.send({ decision: 'answer', answers });
    this.shown?.area.rewind();
    this.settle.changed();
  }

  private send(answer: Answer): void {
    this.deliver((id) => this.room.link.answer(id, answer));
  }

  private deliver(request: (promptId: string) => Promise<void>): void {
    const { shown } = this;
    if (!shown) return;
    shown.sending = true;
    request(shown.prompt.prompt_id).catch((error: unknown) => {
      shown.sending = false;
      this.settle.changed();
      this.room.warn(`${t('Your answer was not taken.')} ${messageOf(error)}`);
    });
  }

  private showFirst(): void {
    const first = this.setAside ? undefined : this.queue[0];
    if (this.shown?.box || first?.prompt_id === this.shown?.prompt.prompt_id) return;
    this.shown = first && new ShownPrompt(first, this.room.palette, this.room.env.HOME);
    this.settle.changed();
  }
}
