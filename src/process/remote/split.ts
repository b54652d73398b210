/** Reads a stream in which `mark` ends each field. The mark's first byte occurs in it only once. */
export function splitter(mark: Buffer, onBytes: (bytes: Buffer) => void, onMark: () => void): (chunk: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  return (chunk) => {
    let rest = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
    for (let at = rest.indexOf(mark); at >= 0; at = rest.indexOf(mark)) {
      if (at > 0) onBytes(rest.subarray(0, at));
      onMark();
      rest = rest.subarray(at + mark.length);
    }
    const from = rest.lastIndexOf(mark.subarray(0, 1));
    const mayBeMark = from >= 0 && rest.subarray(from).equals(mark.subarray(0, rest.length - from));
    pending = rest.subarray(mayBeMark ? from : rest.length);
    if (rest.length > pending.length) onBytes(rest.subarray(0, rest.length - pending.length));
  };
}
