export interface Highlight {
  /** Offsets into the row's text, not counting its style codes. */
  start: number;
  end: number;
  style: (text: string) => string;
}

/** Restyles parts of a row, and leaves the rest as it was. The parts are in order and do not overlap. */
export function highlighted(row: string, highlights: Highlight[]): string {
  if (highlights.length === 0) return row;
  let inForce = '';
  let offset = 0;
  return row.replace(/(\x1b\[[\d;]*m)|[^\x1b]+/g, (run, code?: string) => {
    if (code) {
      inForce = code === '\x1b[0m' ? '' : inForce + code;
      return code;
    }
    let written = '';
    let done = 0;
    for (const { start, end, style } of highlights) {
      const from = Math.max(0, start - offset);
      const to = Math.min(run.length, end - offset);
      if (from >= to) continue;
      written += `${run.slice(done, from)}\x1b[0m${style(run.slice(from, to))}${inForce}`;
      done = to;
    }
    offset += run.length;
    return written + run.slice(done);
  });
}
