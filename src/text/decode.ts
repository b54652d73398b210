// Every file or stream of text that the person or a script gives us is decoded here.
const utf8 = new TextDecoder('utf-8', { fatal: true });
const byteOrderMark = Buffer.from('\ufeff');

export const otherEncodings = 'It may be UTF-16, GBK or Windows-1252.';

/** The caller puts the name of the file before the message. */
export class NotUtf8 extends Error {
  constructor(readonly line: number) {
    super(`it is not saved as UTF-8 (line ${line}). ${otherEncodings} Save it as UTF-8.`);
  }
}

/** Drops a byte order mark, and throws `NotUtf8` instead of garbling a character. */
export function decodeText(bytes: Buffer): string {
  const text = textOf(bytes);
  if (text !== undefined) return text;
  const lines = bytes.toString('latin1').split('\n');
  throw new NotUtf8(lines.findIndex((line) => textOf(Buffer.from(line, 'latin1')) === undefined) + 1);
}

function textOf(bytes: Buffer): string | undefined {
  try {
    // English in UTF-16 is also valid UTF-8, with a NUL after each letter.
    return bytes.includes(0) ? undefined : utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

/** The new text of a file as bytes, with the byte order mark that the file had. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const hadMark = byteOrderMark.equals(original.subarray(0, byteOrderMark.length));
  return Buffer.concat([...(hadMark ? [byteOrderMark] : []), Buffer.from(text)]);
}
