// A screen is an agent CLI's own terminal interface, shown in a pane.
import * as z from 'zod';

const side = z.int().transform((count) => Math.min(Math.max(count, 2), 1000));
export const sizeSchema = z.strictObject({ columns: side, rows: side });
const cell = z.int().min(0);

/** Input as a terminal in its default modes sends it. The supervisor converts it to the modes that the program set. */
export const inputSchema = z.union([
  z.strictObject({ keys: z.string() }),
  z.strictObject({ paste: z.string() }),
  /** `button` is xterm's button number. */
  z.strictObject({ mouse: z.strictObject({ button: cell, column: cell, row: cell, isRelease: z.boolean() }) }),
]);
export type Input = z.infer<typeof inputSchema>;

/** A `terminal` seat's screen has the id of its task. */
export type ScreenCard = { screen_id: string; provider: string; cwd: string } & (
  { kind: 'held' | 'terminal'; seat_id: string } | { kind: 'boss'; args: string[] }
);

/** What a program has on its screen. A row holds safe text and SGR, and is cut to the viewer's width. */
export interface ScreenFrame {
  rows: string[];
  cursor: { column: number; row: number; isVisible: boolean };
  /** How many rows the view is scrolled up, at most the length of the scrollback. */
  back: number;
  /** The program does its own scrolling. */
  takesWheel: boolean;
}

export interface ScreenUpdate extends Omit<ScreenFrame, 'rows'> {
  screen_id: string;
  /** Null for a row that has not changed. */
  rows: (string | null)[];
  /** Present once the program has ended. `failure` is the cause, unless it exited cleanly or was ended on purpose. */
  ended?: { failure?: string };
}

export interface ScreenNotifications {
  screen: ScreenUpdate;
}
