/** Reads a stream in which `mark` ends each field. The mark's first byte occurs in it only once. */
export function splitter(mark: Buffer, onBytes: (bytes: Buffer) => void, onMark: () => void): (chunk: Buffer) => void {
  let held: Buffer = Buffer.alloc(0);
  return (chunk) => {
    let rest = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    for (let at = rest.indexOf(mark); at >= 0; at = rest.indexOf(mark)) {
      if (at > 0) onBytes(rest.subarray(0, at));
      onMark();
      rest = rest.subarray(at + mark.length);
    }
    const from = rest.lastIndexOf(mark.subarray(0, 1));
    const mayBeMark = from >= 0 && rest.subarray(from).equals(mark.subarray(0, rest.length - from));
    held = rest.subarray(mayBeMark ? from : rest.length);
    if (rest.length > held.length) onBytes(rest.subarray(0, rest.length - held.length));
  };
}
