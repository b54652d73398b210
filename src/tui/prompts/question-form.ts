import type { Question } from '../../protocol/prompt.ts';
import { t } from '../../text/words.ts';
import { linesOf, type DialogLine } from './dialog-text.ts';

/** Steps through a prompt's questions. The row after a question's options is for a free-text answer. */
export class QuestionForm {
  step = 0;
  private cursor = 0;
  private readonly ticked = new Set<number>();
  private readonly given: string[][] = [];

  constructor(readonly questions: Question[]) {}

  get question(): Question {
    return this.questions[this.step] ?? { question: '', options: [] };
  }

  get onOwnWords(): boolean {
    return this.cursor === this.question.options.length;
  }

  /** A single question with a single choice, which a digit answers at once. */
  get isSimple(): boolean {
    return this.questions.length === 1 && !this.question.multi_select;
  }

  move(by: number): void {
    this.cursor = Math.max(0, Math.min(this.question.options.length, this.cursor + by));
  }

  goTo(row: number): void {
    if (row > this.question.options.length) return;
    this.cursor = row;
    this.toggle();
  }

  toggle(): void {
    if (!this.question.multi_select || this.onOwnWords) return;
    if (!this.ticked.delete(this.cursor)) this.ticked.add(this.cursor);
  }

  back(): void {
    this.showQuestion(Math.max(0, this.step - 1));
  }

  /**
   * Records the ticked options, or else the option under the cursor. After the last question, returns all the answers.
   */
  accept(ownWords?: string): Record<string, string[]> | undefined {
    const isChosen = (index: number): boolean =>
      this.ticked.size > 0 ? this.ticked.has(index) : index === this.cursor;
    const labels = this.question.options.filter((_, index) => isChosen(index)).map((option) => option.label);
    this.given[this.step] = ownWords === undefined ? labels : [...labels, ownWords];
    if (this.step + 1 >= this.questions.length) {
      return Object.fromEntries(this.questions.map(({ question }, step) => [question, this.given[step] ?? []]));
    }
    this.showQuestion(this.step + 1);
    return undefined;
  }

  lines(folder: string, showsCursor: boolean): { lines: DialogLine[]; cursorLine: number } {
    const { question, header, options, multi_select } = this.question;
    const lines = [
      ...linesOf('  ', header ? `${header}: ${question}` : question, 'strong'),
      ...linesOf('  ', t('in {folder}', { folder }), 'quiet'),
    ];
    const texts = options.map(({ label, description }) => (description ? `${label} — ${description}` : label));
    let cursorLine = 0;
    for (const [index, text] of [...texts, t(options.length > 0 ? 'Something else…' : 'Type an answer…')].entries()) {
      const here = showsCursor && index === this.cursor;
      const box = multi_select && index < options.length ? `[${this.ticked.has(index) ? 'x' : ' '}] ` : '';
      if (here) cursorLine = lines.length;
      for (const line of linesOf(`${here ? '▸' : ' '} ${index + 1} ${box}`, text, here ? 'accent' : 'plain')) {
        lines.push({ ...line, leadTone: here ? 'accent' : 'quiet' });
      }
    }
    return { lines, cursorLine };
  }

  private showQuestion(step: number): void {
    this.step = step;
    this.cursor = 0;
    this.ticked.clear();
  }
}
