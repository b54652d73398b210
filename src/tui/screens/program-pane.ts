import { messageOf } from '../../protocol/refusal.ts';
import type { Input, ScreenCard, ScreenFrame, ScreenUpdate } from '../../protocol/screen.ts';
import { label } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { holds, inside, type Rect, type Size } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import type { Cursor } from '../terminal/painter.ts';
import { dismisses, leaveKey, RawInput, typingKeys } from './raw-input.ts';

interface ProgramPaneOptions {
  /** Called when the person leaves the pane: with the leave key, by clicking outside it, or after its program ended. */
  onLeave: (how: 'key' | 'click' | 'ended') => void;
  /** Called when the program exits cleanly. Without this callback, the last screen stays until the person leaves. */
  onQuit?: () => void;
  /** The caption in the bottom border. May be untrusted text. */
  about: string;
}

const wheel: Record<number, number> = { 64: -3, 65: 3 };
const roles = { held: 'held by you', terminal: 'terminal', boss: 'boss' } as const;

/**
 * Shows a program's screen, which the supervisor renders to cells. While focused, it forwards all input to the program.
 */
export class ProgramPane implements Sheet {
  ended?: ScreenUpdate['ended'];
  isFocused = false;
  private frame?: ScreenFrame;
  private viewing?: { terms: string; stop: () => void };
  /** Where the rows are drawn, and the terminal size requested for the program. */
  private place?: { area: Rect; size: Size };
  private isSized = false;
  private back = 0;
  private readonly reader = new RawInput(
    (input) => this.take(input),
    () => this.leave(),
  );

  constructor(
    private readonly room: Room,
    readonly card: ScreenCard,
    private readonly options: ProgramPaneOptions,
  ) {}

  readonly passThrough = (text: string): void => this.reader.read(text);

  keys(): LiveBinding[] {
    return bind(typingKeys, this);
  }

  focus(): void {
    this.isFocused = true;
    this.isSized = false;
  }

  leave(how: 'key' | 'click' = 'key'): void {
    this.isFocused = false;
    this.options.onLeave(this.ended ? 'ended' : how);
    this.room.changed();
  }

  hide(): void {
    this.viewing?.stop();
    this.viewing = undefined;
  }

  /** The program is sized for the whole body, so that a prompt which docks over a part of that does not resize it. */
  draw({ area, body }: Stage): Drawing {
    const { palette, state } = this.room;
    const { width: columns, height: rows } = inside(body);
    this.place = { area: inside(area), size: { columns, rows } };
    if (['lost', 'stopped'].includes(state.link.state))
      this.ended ??= { failure: t('Ended because the supervisor stopped.') };
    if (this.ended) this.hide();
    else this.view(this.place.size);
    if (this.isFocused && !this.isSized) this.type([]);

    const { isFocused, card } = this;
    const title = (most: number): string => {
      const name = label(`${isFocused ? '▸ ' : ''}${card.provider}`, most);
      const role = label(`· ${t(roles[card.kind])}`, most - widthOf(name) - 1);
      return `${palette[isFocused ? 'accent' : 'strong'](name)} ${palette.quiet(role)}`;
    };
    return panel({
      area,
      palette,
      tone: isFocused ? 'accent' : 'border',
      title,
      state: isFocused ? `${palette.accent(leaveKey)} ${t('leave')}` : '',
      foot: this.options.about,
      corner: this.corner(area),
      patch: () => this.rows(),
      cursor: () => this.cursor(),
    });
  }

  /** A positive `by` scrolls down. */
  scroll(by: number): void {
    this.back = Math.max(0, Math.min(this.back, this.frame?.back ?? 0) - by);
    this.room.changed();
  }

  private corner(area: Rect): string {
    const { palette } = this.room;
    if (this.ended?.failure) return palette.bad(label(`✗ ${this.ended.failure}`, area.width - 8));
    if (this.ended) return palette.good(`✓ ${t('ended')}`);
    return this.frame?.back ? palette.urgent(t('↓ more below')) : '';
  }

  private view(size: Size): void {
    const view = { screen_id: this.card.screen_id, size, coloured: this.room.palette.coloured, back: this.back };
    const terms = JSON.stringify(view);
    if (terms === this.viewing?.terms) return;
    this.viewing = { terms, stop: this.room.link.viewScreen(view, (update) => this.apply(update)) };
  }

  private apply({ rows, ended, ...facts }: ScreenUpdate): void {
    const before = this.frame;
    this.frame = { ...facts, rows: rows.map((row, index) => row ?? before?.rows[index] ?? '') };
    this.ended = ended;
    if (ended && !ended.failure) this.options.onQuit?.();
    if (ended || facts.back !== before?.back) this.room.changed();
    else this.room.streamed();
  }

  private rows(): string[] {
    const { frame } = this;
    const isSlowToStart = this.card.kind !== 'terminal' && !this.ended && !frame?.rows.some(Boolean);
    return isSlowToStart ? [this.room.palette.quiet(t('starting…'))] : (frame?.rows.slice(this.firstRow()) ?? []);
  }

  /**
   * The first row to show of a screen taller than the pane. The visible part ends at the last text and contains the
   * cursor.
   */
  private firstRow(): number {
    if (!this.frame || !this.place) return 0;
    const { rows, cursor, back } = this.frame;
    const cursorRow = cursor.isVisible && back === 0 ? cursor.row : undefined;
    const last = Math.max(rows.findLastIndex(Boolean), cursorRow ?? 0);
    return Math.max(0, Math.min(last + 1 - this.place.area.height, cursorRow ?? Infinity));
  }

  private cursor(): Cursor | undefined {
    if (!this.frame || !this.place || !this.isFocused || this.ended) return undefined;
    const { area } = this.place;
    const { column, row, isVisible } = this.frame.cursor;
    const at = { column: area.left + column, row: area.top + row - this.firstRow() };
    return holds(area, at) ? { ...at, isVisible } : undefined;
  }

  private take(input: Input[]): void {
    if (this.ended) return void (dismisses(input) && this.leave());
    const forProgram = input.flatMap((each) => ('mouse' in each ? this.point(each.mouse) : [each]));
    if (forProgram.length === 0) return;
    if (this.back > 0) this.scroll(Infinity);
    this.type(forProgram);
  }

  /** Handles a mouse event, and returns what to forward to the program, in the program's coordinates. */
  private point(mouse: Extract<Input, { mouse: unknown }>['mouse']): Input[] {
    const { frame, place } = this;
    if (!frame || !place) return [];
    const { area } = place;
    const border = { left: area.left - 2, top: area.top - 1, width: area.width + 4, height: area.height + 2 };
    if (!holds(border, mouse) && mouse.button === 0 && !mouse.isRelease) this.leave('click');
    if (!holds(area, mouse)) return [];
    if (frame.takesWheel)
      return [{ mouse: { ...mouse, column: mouse.column - area.left, row: mouse.row - area.top + this.firstRow() } }];
    this.scroll(wheel[mouse.button] ?? 0);
    return [];
  }

  private type(input: Input[]): void {
    this.isSized = this.place !== undefined;
    this.room.link.type({ id: this.card.screen_id, input, size: this.place?.size }).catch((error: unknown) => {
      if (!this.ended && input.length > 0) this.room.warn(messageOf(error));
    });
  }
}
