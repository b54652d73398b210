import type { Reach } from '../../client/room-link.ts';
import { newId } from '../../protocol/ids.ts';
import type { Answer, OpenPrompt } from '../../protocol/prompt.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { RoomUpdate } from '../../protocol/room.ts';
import { decisionLook } from '../../render/wording.ts';
import { t, type Phrase } from '../../text/words.ts';
import { quietMs, Settle } from '../input/settle.ts';
import { TextBox } from '../input/text-box.ts';
import type { Room, View } from '../room.ts';
import { ShownPrompt } from './shown-prompt.ts';
import { subjectOf } from './subject.ts';

/** The prompt of the selection, and the person's answer to it. */
export class Dialog {
  shown?: ShownPrompt;
  readonly settle: Settle;
  /** The prompt that was skipped, while the selection stays on it. */
  private setAside?: string;
  private onLeave?: View['leavePrompt'];
  private wasBusy = false;

  constructor(readonly room: Room) {
    this.settle = new Settle(() => room.changed());
  }

  /** How many prompts wait besides those that are shown. */
  get others(): number {
    return this.room.state.prompts.size - this.stillOpen.length;
  }

  get isSetAside(): boolean {
    return this.setAside !== undefined;
  }

  get live(): boolean {
    return this.settle.live && !this.shown?.sending;
  }

  /** The prompt closed while its text box was open. The box stays open, so further typing cannot trigger other keys. */
  get outlived(): boolean {
    return this.shown !== undefined && this.stillOpen.length === 0;
  }

  private get stillOpen(): OpenPrompt[] {
    return this.shown?.prompts.filter(({ prompt_id }) => this.room.state.prompts.has(prompt_id)) ?? [];
  }

  /** Shows the selection's prompts. Any change to them is a new dialog, which has to settle. */
  follow(selected: OpenPrompt[], onLeave: View['leavePrompt']): void {
    const { shown, room } = this;
    this.onLeave = onLeave;
    if (selected[0]?.prompt_id !== this.setAside) this.setAside = undefined;
    const prompts = this.isSetAside ? [] : selected;
    const isShown = ({ prompt_id }: OpenPrompt): boolean =>
      !!shown?.prompts.some((each) => each.prompt_id === prompt_id);
    const isSame = prompts.every(isShown) && prompts.length === (shown?.prompts.length ?? 0);
    // Prompts that share an answer close one by one. Keep the same dialog until all have closed.
    const isBeingAnswered = shown?.sending && prompts.length > 0 && prompts.every(isShown);
    if (shown?.box || isSame || isBeingAnswered) return;
    this.shown = prompts[0] && new ShownPrompt(prompts, room.palette, room.env.HOME);
    this.settle.changed();
  }

  /** Shows a note in the footer when somebody else has closed the prompt that is on screen. */
  reportClosed(closed: RoomUpdate['closed']): void {
    const { shown } = this;
    const decision = closed.find(({ prompt_id }) => shown?.prompts.some((each) => each.prompt_id === prompt_id));
    if (!shown || !decision || (shown.sending && (decision.by === 'user' || shown.prompts.length > 1))) return;
    const look = decisionLook(decision);
    this.room.say({ ...look, word: `${shown.prompt.provider}: ${look.word}` });
  }

  /** When the person stops being busy, settle again: keys meant for the text box or pane may still be arriving. */
  noteBusy(isBusy: boolean): void {
    if (this.wasBusy && !isBusy) {
      this.settle.changed();
      this.settle.awaitQuiet();
    }
    this.wasBusy = isBusy;
  }

  allow(): void {
    this.send({ decision: 'allow' }, 'Allowed: {subject}');
  }

  allowFurther(reach: Reach): void {
    const { room, shown } = this;
    const phrase =
      reach.patterns_for === 'task'
        ? 'Allowed for the rest of this task: {subject}'
        : 'Always allowed in {folder}: {subject}';
    this.deliver(
      async (prompt_id) =>
        void (await room.link.request('answer', { prompt_id, request_id: newId(), decision: 'allow', ...reach })),
      (subject) => room.sayDone(t(phrase, { subject, folder: shown?.alwaysIn ?? '' })),
    );
  }

  deny(reason?: string): void {
    this.send(reason ? { decision: 'deny', reason } : { decision: 'deny' }, 'Denied: {subject}');
  }

  /** Goes to the next prompt. With no other, this one is set aside until `recall`. */
  skip(): void {
    this.setAside = this.shown?.prompt.prompt_id;
    this.room.state.sendToBack(this.stillOpen);
    this.onLeave?.('skipped');
  }

  recall(): void {
    this.setAside = undefined;
  }

  /** Enters the question. The keys for its options work only after this. */
  enter(): void {
    if (this.shown) [this.shown.isEntered, this.shown.enteredAt] = [true, Date.now()];
  }

  /** Whether an enter now could be a key repeat of the enter that opened the question. A digit needs no such delay. */
  get isEnterRepeating(): boolean {
    return Date.now() - (this.shown?.enteredAt ?? 0) < quietMs;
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
  }

  private acceptQuestion(ownWords?: string): void {
    const answers = this.shown?.form?.accept(ownWords);
    if (answers)
      return this.send(
        { decision: 'answer', answers },
        'Answered: {subject}',
        Object.values(answers).flat().join(', '),
      );
    this.shown?.area.rewind();
    this.settle.changed();
  }

  private send(answer: Answer, phrase: Phrase, said?: string): void {
    const { glyph, tone } = decisionLook({ decision: answer.decision, by: 'user' });
    this.deliver(
      (id) => this.room.link.answer(id, answer),
      (subject) => this.room.say({ glyph, tone, word: t(phrase, { subject: said ?? subject }) }),
    );
  }

  /** Answers only the prompts that were shown. A prompt that has closed meanwhile is skipped. */
  private deliver(request: (promptId: string) => Promise<void>, report: (subject: string) => void): void {
    const { shown, stillOpen, room } = this;
    if (!shown) return;
    shown.sending = true;
    this.onLeave?.('answered');
    const answerAll = async (): Promise<void> => {
      let count = 0;
      for (const { prompt_id } of stillOpen) {
        try {
          await request(prompt_id);
          count++;
        } catch (error) {
          const hasClosed = ['already_answered', 'prompt_closed'].includes(Refusal.from(error).code);
          if (!hasClosed || (count === 0 && prompt_id === stillOpen.at(-1)?.prompt_id)) throw error;
        }
      }
      report(`${subjectOf(shown.prompt)}${count > 1 ? ` ×${count}` : ''}`);
    };
    answerAll().catch((error: unknown) => {
      shown.sending = false;
      this.settle.changed();
      room.warn(`${t('Your answer was not accepted.')} ${messageOf(error)}`);
    });
  }
}
