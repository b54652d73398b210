/**
 * The formats that every model accepts, each with a test that the file is not truncated. Most CLIs drop an image that
 * they cannot decode, and the model then answers without it.
 *
 * The tests follow the lengths in the file, because the bytes that end a format also occur by chance in its data.
 */
export const imageFormats: Partial<Record<string, (bytes: Buffer) => boolean>> = {
  'image/png': isWholePng,
  'image/jpeg': isWholeJpeg,
  'image/gif': isWholeGif,
  'image/webp': (bytes) => bytes.length >= bytes.readUInt32LE(4) + 8,
};

/** After the signature, each chunk has a length, a type, its data and a checksum. */
function isWholePng(bytes: Buffer): boolean {
  const frameBytes = 12;
  for (let at = 8; at + frameBytes <= bytes.length; at += frameBytes + bytes.readUInt32BE(at))
    if (bytes.toString('latin1', at + 4, at + 8) === 'IEND') return true;
  return false;
}

/** Skips the segments before the pixels, because a photo has a thumbnail there with an end marker of its own. */
function isWholeJpeg(bytes: Buffer): boolean {
  const isSegment = (at: number): boolean => at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== 0xff;
  const startOfScan = 0xda;
  let at = 2;
  while (isSegment(at) && bytes[at + 1] !== startOfScan) at += 2 + bytes.readUInt16BE(at + 2);
  return bytes.includes(Buffer.from([0xff, 0xd9]), at);
}

/** Each frame or extension has a header, and then runs of data that each begin with their length. */
function isWholeGif(bytes: Buffer): boolean {
  const [extension, frame] = [0x21, 0x2c];
  const paletteBytes = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let at = 13 + paletteBytes(bytes[10]);
  while (bytes[at] === extension || bytes[at] === frame) {
    at += bytes[at] === frame ? 11 + paletteBytes(bytes[at + 9]) : 2;
    while (bytes[at]) at += 1 + bytes[at]!;
    at++;
  }
  return at < bytes.length;
}
