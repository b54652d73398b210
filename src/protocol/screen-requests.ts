// The requests and notifications of programs that have a PTY for everything. Only the person may make them.
import * as z from 'zod';
import { idSchema } from './arguments.ts';

const side = z.int().transform((count) => Math.min(Math.max(count, 2), 1000));
const sizeSchema = z.strictObject({ columns: side, rows: side });
const cell = z.int().min(0);

/** As a terminal in its plainest modes sends it. The supervisor puts it in the form that the program has asked for. */
const inputSchema = z.union([
  z.strictObject({ keys: z.string() }),
  z.strictObject({ paste: z.string() }),
  /** `button` is xterm's number for it. */
  z.strictObject({ mouse: z.strictObject({ button: cell, column: cell, row: cell, isRelease: z.boolean() }) }),
]);
export type Input = z.infer<typeof inputSchema>;

export const screenRequests = {
  /** Opens the thread of a task's seat in its CLI's own screen, or finds it open. `cancel` ends a live task first. */
  take_over: z.strictObject({ invocation_id: idSchema, cancel: z.boolean().optional() }),
  hand_back: z.strictObject({ screen_id: idSchema }),
  /** Starts a host, unless that one already runs in that folder. `connecting` goes before the person's own `args`. */
  open_boss: z.strictObject({
    provider: idSchema,
    cwd: z.string(),
    connecting: z.array(z.string()),
    args: z.array(z.string()),
  }),
  /** Starts `screen` notifications, or changes them. `back` is how many rows the viewer has scrolled up. */
  view_screen: z.strictObject({ screen_id: idSchema, size: sizeSchema, coloured: z.boolean(), back: cell }),
  leave_screen: z.strictObject({ screen_id: idSchema }),
  /** To a screen, which takes `size`, or to the PTY of a running task. */
  type: z.strictObject({ id: idSchema, input: z.array(inputSchema), size: sizeSchema.optional() }),
};

/** A `terminal` seat's screen has the id of its task. */
export type ScreenCard = { screen_id: string; provider: string; cwd: string } & (
  { kind: 'held' | 'terminal'; seat_id: string } | { kind: 'boss'; args: string[] }
);

export interface ScreenResults {
  take_over: ScreenCard;
  hand_back: null;
  open_boss: ScreenCard;
  view_screen: null;
  leave_screen: null;
  type: null;
}

/** What a program has on its screen. A row holds safe text and SGR, and is cut to the viewer's width. */
export interface ScreenFrame {
  rows: string[];
  cursor: { column: number; row: number; isVisible: boolean };
  /** How far up it is scrolled, which is no further than there is scrollback. */
  back: number;
  /** The program does its own scrolling. */
  takesWheel: boolean;
}

export interface ScreenUpdate extends Omit<ScreenFrame, 'rows'> {
  screen_id: string;
  /** Null for a row that has not changed. */
  rows: (string | null)[];
  /** `failure` says how, unless it quit in good order or was ended on purpose. */
  ended?: { failure?: string };
}

export interface ScreenNotifications {
  screen: ScreenUpdate;
}
