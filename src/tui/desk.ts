import type { Look } from '../render/wording.ts';
import type { Dialog } from './prompts/dialog.ts';
import type { Sheet, View, ViewName } from './room.ts';

export interface Tab {
  name: ViewName;
  view: View;
}

/** The stacking order of the room: the current view, the sheets that are open over it, and the prompt dialog. */
export class Desk {
  tabs: Tab[] = [];
  /** A message in the footer, shown until the next key. */
  note?: Look;
  private name: ViewName = 'seats';
  private sheets: Sheet[] = [];
  private readonly drafts = new Map<string, Sheet>();

  constructor(readonly dialog: Dialog) {}

  get tab(): Tab {
    return this.tabs.find(({ name }) => name === this.name)!;
  }

  /** The sheet that receives the keys. */
  get top(): Sheet {
    return this.sheets.at(-1) ?? this.tab.view;
  }

  /** The sheet that fills the body, under any docked sheet. */
  get filling(): Sheet {
    return this.sheets.findLast((sheet) => !sheet.heightIn) ?? this.tab.view;
  }

  /** The person is typing or has a docked sheet open, so no key may answer a prompt. */
  get isBusy(): boolean {
    const { top } = this;
    return top.typing !== undefined || top.passThrough !== undefined || top.heightIn !== undefined;
  }

  /** The person may switch views: they are not busy, and no prompt is full screen or has its text box open. */
  get isFree(): boolean {
    const { shown } = this.dialog;
    return !this.isBusy && !shown?.viewing && !shown?.box;
  }

  get needsYou(): boolean {
    return this.dialog.isSetAside || this.tabs[0]?.view.hasNext === true;
  }

  /** Points the dialog at the prompts of the view's selection. The dialog closes while a sheet covers the view. */
  alignDialog(): void {
    const { view } = this.tab;
    this.dialog.follow((this.filling === view && view.prompts) || [], (how) => view.leavePrompt?.(how));
  }

  get unsentDrafts(): number {
    return [...this.drafts.values()].filter(({ isDirty }) => isDirty).length;
  }

  noteKey(): void {
    for (const { view } of this.tabs) view.noteKey?.();
  }

  open(sheet: Sheet): void {
    this.sheets = [...this.sheets.filter((each) => each !== sheet), sheet];
  }

  close(sheet: Sheet): void {
    this.sheets = this.sheets.filter((each) => each !== sheet);
    sheet.hide?.();
  }

  openDraft<Draft extends Sheet>(name: string, make: () => Draft): Draft {
    const sheet = (this.drafts.get(name) as Draft | undefined) ?? make();
    this.drafts.set(name, sheet);
    this.open(sheet);
    return sheet;
  }

  finish(sheet: Sheet): void {
    this.close(sheet);
    for (const [name, draft] of this.drafts) if (draft === sheet) this.drafts.delete(name);
  }

  show(name: ViewName, id?: string): void {
    if (!this.tabs.some((tab) => tab.name === name)) return;
    for (const sheet of this.sheets) this.close(sheet);
    this.name = name;
    if (id !== undefined) this.tab.view.reveal?.(id);
  }

  showTab(number: number): void {
    const tab = this.tabs[number - 1];
    if (tab) this.show(tab.name);
  }

  /** Goes to the next thing that needs the person. The Seats view picks it, as it lists the other views' needs too. */
  visitNext(): void {
    const isCovered = this.filling !== this.tab.view;
    this.dialog.recall();
    if (isCovered && this.tab.view.prompts?.[0]) this.show(this.name);
    else this.tabs[0]?.view.visitNext?.(this.name);
  }

  /** Calls `hide` on every view and sheet that is not in `shown`, so that they release what they follow or cache. */
  hideAllBut(shown: Sheet[]): void {
    const all = [...this.tabs.map(({ view }) => view), ...this.sheets];
    for (const sheet of all) if (!shown.includes(sheet)) sheet.hide?.();
  }
}
