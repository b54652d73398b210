import type { OpenPrompt } from '../../protocol/prompt.ts';
import type { Palette } from '../../render/palette.ts';
import { Viewport, type Scrollable } from '../../render/viewport.ts';
import { onMachine } from '../../text/on-machine.ts';
import { fromHome } from '../../text/paths.ts';
import { verbOf } from '../../text/permission-parts.ts';
import { revealed } from '../../text/safe-text.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { keyFor } from '../input/key-table.ts';
import type { TextBox } from '../input/text-box.ts';
import { bottomOf, inside, type Point, type Rect } from '../layout.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { linesOf, permissionLines, scrollableOf, type DialogLine } from './dialog-text.ts';
import { QuestionForm } from './question-form.ts';
import { askOf } from './subject.ts';

export interface PromptLayout {
  area: Rect;
  /** The rows inside the border, except the last, which is for the key hints. */
  rows: string[];
  cursor?: Point;
  alwaysIn?: string;
}

const boxHeight = 3;

/** The prompt in the dialog: what it says, how much of that is in view, and what the person has done to it so far. */
export class ShownPrompt {
  /** The first of `prompts`. The others ask for the same. */
  readonly prompt: OpenPrompt;
  readonly form?: QuestionForm;
  readonly area = new ScrollArea();
  /** The folder in which the command can be always allowed, formatted for display. */
  readonly alwaysIn?: string;
  box?: { purpose: 'reason' | 'answer'; text: TextBox };
  /** The prompt is open on the whole screen, and scrolls. */
  viewing = false;
  /** The person has entered the question, so it receives the keys. */
  isEntered = false;
  /** When the question was entered. Reset to 0 once the person moves among the options. */
  enteredAt = 0;
  /** An answer is on its way to the supervisor. */
  sending = false;
  /** The patterns are shown only if they fit, so that they never force the person to open a prompt just to allow it. */
  showsPatterns = false;
  private opened = false;
  private fits = false;

  private readonly permission: DialogLine[] = [];
  private laid?: { content: Scrollable; columns: number };

  constructor(
    readonly prompts: OpenPrompt[],
    private readonly palette: Palette,
    userHome?: string,
  ) {
    const prompt = (this.prompt = prompts[0]!);
    const folder = prompt.always_in;
    this.alwaysIn = folder && revealed(fromHome(folder, userHome)).replaceAll('\n', '␊');
    const ask = askOf(prompt);
    if (ask.kind === 'question') this.form = new QuestionForm(ask.questions);
    else this.permission = [...permissionLines(ask, prompt.cwd), ...othersLines(prompts)];
  }

  get who(): string {
    const { prompt, prompts } = this;
    const providers = onMachine([...new Set(prompts.map(({ provider }) => provider))].join(', '), prompt);
    return prompts.length > 1
      ? `${providers} ×${prompts.length}`
      : [providers, prompt.role].filter(Boolean).join(' · ');
  }

  get verb(): string {
    if (this.prompt.ask.kind === 'permission') return verbOf(this.prompt.ask, this.prompt.source);
    const count = this.prompt.ask.questions.length;
    return count > 1 ? t('asks, question {step} of {count}', { step: (this.form?.step ?? 0) + 1, count }) : t('asks');
  }

  /**
   * A prompt that does not fit must be opened before it can be allowed. A question that does not fit can be answered
   * only while it is open.
   */
  get canBeAccepted(): boolean {
    return this.fits || (this.form ? this.viewing : this.opened);
  }

  setViewing(viewing: boolean): void {
    this.viewing = viewing;
    this.isEntered = viewing && this.form !== undefined;
    this.area.rewind();
  }

  revealCursor(): void {
    if (this.form) this.area.reveal(this.form.lines(this.prompt.cwd, true).cursorLine);
  }

  layOut(dock: Rect, body: Rect): PromptLayout {
    const most = this.viewing ? body : dock;
    const { width, height } = inside(most);
    const box = this.boxRows(width, Math.min(boxHeight, height - 3));
    const content = this.content(width);
    let room = height - 1 - box.length;
    this.fits = !new Viewport('start').visible(content, room).moreBelow;
    this.opened ||= this.viewing;
    if (!this.fits) room--;

    const patterns = this.box ? [] : this.patternRows(width);
    // On the whole screen, the patterns stay pinned below the scrolling text.
    const isPinned = this.viewing && !this.fits && patterns.length < room / 2;
    if (isPinned) room -= patterns.length;

    const { rows, moreBelow, progress } = this.area.visible(content, room);
    if (!this.fits) rows.push(this.overflowRow(moreBelow, progress));
    this.showsPatterns = patterns.length > 0 && (isPinned || (this.fits && rows.length + patterns.length <= room));
    if (this.showsPatterns) rows.push(...patterns);
    const spare = height - 1 - box.length - rows.length;
    const gap = Array<string>(this.viewing ? spare : Math.min(spare, body.height >= 20 ? 1 : 0)).fill('');
    const all = [...rows, ...gap, ...box];
    const area = bottomOf(most, all.length + 3);
    const { left, top } = inside(area);
    const at = this.box?.text.cursor;
    const cursor = at && { column: left + widthOf(this.lead) + at.column, row: top + all.length - box.length + at.row };
    return { area, rows: all, cursor, alwaysIn: this.box ? undefined : this.alwaysIn };
  }

  private content(columns: number): Scrollable {
    if (this.form)
      return scrollableOf(this.form.lines(this.prompt.cwd, this.isEntered).lines, columns, this.palette, false);
    if (this.laid?.columns !== columns)
      this.laid = { columns, content: scrollableOf(this.permission, columns, this.palette, true) };
    return this.laid.content;
  }

  private patternRows(columns: number): string[] {
    const lines = (this.prompt.patterns ?? []).flatMap((pattern) => linesOf(`${t('Pattern:')} `, pattern, 'plain'));
    const content = scrollableOf(lines, columns, this.palette, true);
    const rows = lines.flatMap((_, item) => content.rowsOf(item));
    const last = rows.pop();
    if (last === undefined) return [];
    const keys = this.palette.quiet(
      t('(allow it: {task} in this task, {project} in this project)', {
        task: keyFor('prompt.pattern-task'),
        project: keyFor('prompt.pattern-project'),
      }),
    );
    return [...rows, ...(widthOf(last) + 2 + widthOf(keys) <= columns ? [`${last}  ${keys}`] : [last, keys])];
  }

  private overflowRow(moreBelow: boolean, progress: number): string {
    if (!this.viewing)
      return this.palette.urgent(
        t('… This does not fit. Open it with {key} to see it all.', { key: keyFor('prompt.view') }),
      );
    if (!moreBelow) return this.palette.quiet(t('(the end)'));
    return this.palette.urgent(`${t('↓ more below')} (${Math.min(99, Math.floor(progress * 100))}%)`);
  }

  private get lead(): string {
    return `${t(this.box?.purpose === 'reason' ? 'Reason:' : 'Answer:')} `;
  }

  private boxRows(columns: number, height: number): string[] {
    if (!this.box) return [];
    const { lead } = this;
    return this.box.text
      .rows(columns - widthOf(lead), height, this.palette)
      .map((row, index) => (index === 0 ? this.palette.accent(lead) : ' '.repeat(widthOf(lead))) + row);
  }
}

/** A line that says how many equal prompts the answer covers. They differ at most in their worktree. */
function othersLines(prompts: OpenPrompt[]): DialogLine[] {
  const [count, folders] = [prompts.length, new Set(prompts.map(({ cwd }) => cwd)).size];
  if (count === 1) return [];
  const phrase =
    folders > 1
      ? 'One key answers all {count}, in {folders} worktrees of this project.'
      : 'One key answers all {count}.';
  return linesOf('  ', t(phrase, { count, folders }), 'strong');
}
