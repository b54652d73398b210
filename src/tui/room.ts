// The interfaces that the parts of the control room share.
import type { ReactElement } from 'react';
import type { RoomLink } from '../client/room-link.ts';
import type { OpenPrompt } from '../protocol/prompt.ts';
import type { TaskCard } from '../protocol/room.ts';
import type { Candidate } from '../protocol/task.ts';
import type { Palette } from '../render/palette.ts';
import type { Place } from '../render/viewport.ts';
import type { Look } from '../render/wording.ts';
import type { Install } from '../settings/install.ts';
import type { Settings } from '../settings/schema.ts';
import type { Phrase } from '../text/words.ts';
import type { Key } from './input/key-reader.ts';
import type { LiveBinding } from './input/key-table.ts';
import type { Point, Rect } from './layout.ts';
import type { RoomState } from './room-state.ts';
import type { Cursor, Patch } from './terminal/painter.ts';

/** Where a sheet is to draw. */
export interface Stage {
  /** The area that the sheet has to itself. */
  area: Rect;
  /**
   * The whole body, and the corner that a docked sheet or dialog covers. A layout can use the space beside that corner.
   */
  body: Rect;
  docked?: Rect;
  /** The current time, rounded down to a whole second. */
  now: number;
}

/** An area of the terminal that handles the mouse. `at` is relative to its top left corner. */
export interface Target {
  area: Rect;
  click?(at: Point): void;
  wheel?(by: number): void;
}

export interface Drawing {
  element: ReactElement;
  /** Rows that change too often for React. Called for every frame. */
  patches?(): Patch[];
  cursor?(): Cursor | undefined;
  targets?: Target[];
  /** The time at which an age in the drawing next goes out of date. */
  staleAt?: number;
  /** For the footer: where the person is, such as the page. */
  place?: string;
}

/** Something that fills the body, or is docked at its foot. */
export interface Sheet {
  /** If several bindings have the same key, the first wins. */
  keys(): LiveBinding[];
  draw(stage: Stage): Drawing;
  /** Makes it a docked sheet, this many rows high. No prompt is answered while one is open. */
  heightIn?(most: Rect): number;
  /** While set, receives every letter and paste, and all unbound keys. No prompt is answered meanwhile. */
  readonly typing?: { press(key: Key): void };
  /** While set, receives all terminal input unparsed. */
  readonly passThrough?: (input: string) => void;
  /** The person has typed something into it that is not sent. */
  readonly isDirty?: boolean;
  /** The sheet has a list at its left, which docked sheets and the dialog leave uncovered. */
  readonly hasList?: boolean;
  /** Where its list is, if that is not the usual place. */
  readonly splitOffList?: (body: Rect) => { list: Rect; rest: Rect };
  /** Called when the sheet leaves the screen, so that it can release what it follows. Safe to repeat. */
  hide?(): void;
}

/** Something in a view that waits for the person. `reveal` takes its id. */
export interface Need {
  id: string;
  title: string;
  look: Look;
  since?: number;
}

/** How many pieces of work each section of the list has. */
export type Counts = Record<'needs' | 'ready' | 'working' | 'waiting', number>;

/** One of the tabs in the header. */
export interface View extends Sheet {
  readonly title: Phrase;
  /** The room's state has changed. */
  update?(): void;
  /** The items in this view that wait for the person. The list of seats shows them too. */
  readonly needs?: Need[];
  /** For the header. */
  readonly counts?: Counts;
  /** The prompts of what is selected, which the dialog shows. They are equal, and take one answer. */
  readonly prompts?: OpenPrompt[];
  /** A line under the header, with the name of the action that it offers. */
  readonly offer?: { text: string; action: string };
  readonly hasNext?: boolean;
  /** Goes to the next thing that needs the person, from the view that they are in. */
  visitNext?(from: ViewName): void;
  /** The person is done with the selection's prompt, so the selection may move on. */
  leavePrompt?(how: 'answered' | 'skipped'): void;
  /** The person has pressed a key, or clicked. */
  noteKey?(): void;
  /** Selects the thing with this id. */
  reveal?(id: string): void;
}

export type ViewName = 'seats' | 'meetings' | 'team' | 'history' | 'roster';

export interface RoomSettings {
  readonly path: string;
  current(): Settings;
  onChange(listener: () => void): void;
  /** Sets keys, or with `undefined` removes them. Rejects with a `Refusal`, and then none is changed. */
  change(edits: [path: string[], value: unknown][]): Promise<void>;
}

export interface Room {
  readonly link: RoomLink;
  readonly state: RoomState;
  readonly settings: RoomSettings;
  readonly palette: Palette;
  readonly install: Install;
  readonly env: NodeJS.ProcessEnv;
  /** Where the room was opened. */
  readonly cwd: string;
  /** Requests a redraw. A key or a click already triggers one. */
  changed(when?: 'now' | 'soon'): void;
  /** Requests a redraw when only patches have changed, which skips React. */
  streamed(): void;
  open(sheet: Sheet): void;
  close(sheet: Sheet): void;
  /** Whether the sheet has the keyboard, and the person is in the middle of nothing else. */
  isInFront(sheet: Sheet): boolean;
  /** Opens the sheet that was left unsent under this name, or else a new one. */
  openDraft<Draft extends Sheet>(name: string, make: () => Draft): Draft;
  /** Closes a sheet and forgets its draft. */
  finish(sheet: Sheet): void;
  show(view: ViewName, id?: string): void;
  /** Shows a message in the footer until the next key. */
  say(note: Look): void;
  sayDone(word: string): void;
  warn(word: string): void;
  /** Awaits `work`, then shows in the footer the text that `done` returns, or the error if it fails. */
  attempt<Result>(work: Promise<Result>, done?: (result: Result) => string | void): void;
  copy(text: string): void;
  /** Opens the text in the person's editor, and returns the edited text. */
  edit(text: string): string;
  /** Releases the terminal while `use` runs, so that another program can have it. */
  lend<Result>(use: () => Result): Result;
}

/** What the keys of the selected seat act on. */
export interface SeatTarget {
  room: Room;
  /** Its latest task, or the head of its pipeline. */
  task: TaskCard;
  /** The task in its pane, which has the thread and the terminal. */
  shown: TaskCard;
  /** The pipeline under which a candidate or a reviewer is listed. */
  head?: TaskCard;
  candidate?: Candidate;
  isZoomed: boolean;
  /** Where its pane is scrolled back to, if it is. */
  placeFromEnd(): Place | undefined;
}
