export const edgeBytes = 256;

interface LineListener {
  line(text: string): void;
  /** Called at once, when a line passes the limit. */
  overflow?(): void;
  /** Called when an overlong line ends, with its first and last `edgeBytes`. */
  skipped?(start: string, end: string): void;
}

/**
 * Splits bytes at line feeds, in linear time and bounded memory. The usual splitters rescan a long line for each chunk.
 */
export function lineReader(maxBytes: number, listener: LineListener): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let start: string | undefined;

  const add = (piece: Buffer): void => {
    pieces.push(piece);
    bytes += piece.length;
    if (bytes <= maxBytes) return;
    if (start === undefined) {
      start = Buffer.concat(pieces, edgeBytes).toString();
      listener.overflow?.();
    }
    pieces = [Buffer.concat(pieces.slice(-2)).subarray(-edgeBytes)];
  };

  return (chunk) => {
    let from = 0;
    for (let end; (end = chunk.indexOf(0x0a, from)) >= 0; from = end + 1) {
      add(chunk.subarray(from, end));
      const [text, overflowed] = [(pieces.length > 1 ? Buffer.concat(pieces) : pieces[0]!).toString(), start];
      [pieces, bytes, start] = [[], 0, undefined];
      if (overflowed === undefined) listener.line(text);
      else listener.skipped?.(overflowed, text);
    }
    if (from < chunk.length) add(chunk.subarray(from));
  };
}
