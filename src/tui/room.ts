// What the parts of the control room know of each other.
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
  /** All that is its own. */
  area: Rect;
  /** The whole body, and the corner of it that is docked over, for a layout that can use the space beside that. */
  body: Rect;
  docked?: Rect;
  /** A whole second. */
  now: number;
}

/** A part of the terminal that answers the mouse. `at` counts from its corner. */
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
  /** When an age on it is next out of date. */
  staleAt?: number;
  /** For the footer: where the person is, such as the page. */
  place?: string;
}

/** Something that fills the body, or is docked at its foot. */
export interface Sheet {
  /** The first to bind a key has it. */
  keys(): LiveBinding[];
  draw(stage: Stage): Drawing;
  /** Makes it a docked sheet, this many rows high. No prompt is answered while one is open. */
  heightIn?(most: Rect): number;
  /** While set, it gets every letter and paste, and the keys that nothing binds. No prompt is answered meanwhile. */
  readonly typing?: { press(key: Key): void };
  /** While set, it gets all that the terminal sends, as it came. */
  readonly passThrough?: (input: string) => void;
  /** The person has typed something into it that is not sent. */
  readonly isDirty?: boolean;
  /** Docked things leave its list of seats uncovered. */
  readonly hasList?: boolean;
  /** Where its list is, if that is not the usual place. */
  readonly splitOffList?: (body: Rect) => { list: Rect; rest: Rect };
  /** It is out of view now, and should let go of what it follows. Safe to repeat. */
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
  /** What waits for the person in it. The list of seats shows these too. */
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
  /** Draws again. A key or a click does this by itself. */
  changed(when?: 'now' | 'soon'): void;
  /** As `changed`, when only patches have. */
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
  /** A word in the footer, until the next key. */
  say(note: Look): void;
  sayDone(word: string): void;
  warn(word: string): void;
  /** Sees a request through: then says what `done` returns, or else the refusal. */
  attempt<Result>(work: Promise<Result>, done?: (result: Result) => string | void): void;
  copy(text: string): void;
  /** Lends the terminal to the person's editor, and gives the text as they left it. */
  edit(text: string): string;
  /** Lends the terminal for as long as `use` runs. */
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
