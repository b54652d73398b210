export interface Size {
  columns: number;
  rows: number;
}

export interface Point {
  column: number;
  row: number;
}

export interface Rect {
  left: number;
  top: number;
  width: number;
  height: number;
}

export const smallestRoom: Size = { columns: 60, rows: 15 };

/** From this width on, the dialog docks beside the list and not under it. */
const wideColumns = 110;
const smallestTile = { width: 40, height: 5 };
const pleasantTile = { width: 90, height: 22 };

export function isTooSmall({ columns, rows }: Size): boolean {
  return columns < smallestRoom.columns || rows < smallestRoom.rows;
}

/** The area between the header (and any warning rows under it) and the footer. */
export function bodyOf({ columns, rows }: Size, warningRows: number): Rect {
  return { left: 0, top: 1 + warningRows, width: columns, height: rows - 2 - warningRows };
}

/** Inside a border and one column of padding. */
export function inside({ left, top, width, height }: Rect): Rect {
  return { left: left + 2, top: top + 1, width: width - 4, height: height - 2 };
}

export function holds({ left, top, width, height }: Rect, { column, row }: Point): boolean {
  return column >= left && column < left + width && row >= top && row < top + height;
}

export function splitOffList(body: Rect): { list: Rect; rest: Rect } {
  const width = Math.max(24, Math.min(46, Math.round(14 + body.width * 0.18)));
  const [list, rest] = splitAt(body, width);
  return { list, rest };
}

/** The list of seats is wider than other lists, because each row also shows the result of its work. */
export function splitOffWorklist(body: Rect): { list: Rect; rest: Rect } {
  const [list, rest] = splitAt(body, Math.round(Math.min(64, body.width / 2, 20 + body.width / 4)));
  return { list, rest };
}

/** Splits an area into its first `width` columns and the rest. */
export function splitAt(area: Rect, width: number): [left: Rect, right: Rect] {
  return [
    { ...area, width },
    { ...area, left: area.left + width, width: area.width - width },
  ];
}

/** The largest area that the docked dialog may take. It leaves room for a pane above. */
export function dockOf(body: Rect, split?: typeof splitOffList): Rect {
  const column = split && body.width >= wideColumns ? split(body).rest : body;
  return bottomOf(column, Math.min(body.height - 4, Math.max(9, Math.round(body.height * 0.6))));
}

export function bottomOf(area: Rect, height: number): Rect {
  return { ...area, top: area.top + area.height - height, height };
}

/** The part of `area` that the docked dialog does not cover. */
export function above(area: Rect, dialog: Rect | undefined): Rect {
  return dialog && dialog.left < area.left + area.width ? { ...area, height: dialog.top - area.top } : area;
}

export function tilesThatFit(area: Rect): number {
  const { across, down } = largestGrid(area);
  return across * down;
}

/** Fills `area` with `count` tiles in reading order, using the grid whose tiles come nearest to `pleasantTile`. */
export function tile(area: Rect, count: number): Rect[] {
  const most = largestGrid(area);
  const comfort = (across: number): number =>
    Math.min(area.width / across / pleasantTile.width, area.height / Math.ceil(count / across) / pleasantTile.height);
  let across = Math.ceil(count / most.down);
  for (let wider = across + 1; wider <= Math.min(count, most.across); wider++) {
    if (comfort(wider) > comfort(across)) across = wider;
  }
  const down = Math.ceil(count / across);
  return Array.from({ length: count }, (_, index) => {
    const row = Math.floor(index / across);
    const [left, width] = share(area.width, Math.min(across, count - row * across), index % across);
    const [top, height] = share(area.height, down, row);
    return { left: area.left + left, top: area.top + top, width, height };
  });
}

function largestGrid({ width, height }: Rect): { across: number; down: number } {
  return {
    across: Math.max(1, Math.floor(width / smallestTile.width)),
    down: Math.max(1, Math.floor(height / smallestTile.height)),
  };
}

function share(length: number, parts: number, index: number): [start: number, length: number] {
  const start = Math.round((length * index) / parts);
  return [start, Math.round((length * (index + 1)) / parts) - start];
}
