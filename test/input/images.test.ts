import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readImages } from '../../src/core/tasks/images.ts';
import { png } from '../support/png.ts';
import './seed.ts';

const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

/** Compressed pixels are as good as random, so in a large file any two bytes occur, also those that end a format. */
const data = fc
  .array(fc.constantFrom(hex('ffd9'), hex('003b'), Buffer.from('IEND'), hex('00'), hex('4142')), { minLength: 8 })
  .map((pieces) => Buffer.concat(pieces));

/** A camera puts a thumbnail, which is a whole JPEG, in a segment before the picture. */
function jpeg(pixels: Buffer, thumbnail?: Buffer): Buffer {
  const segment = (marker: string, body: Buffer) =>
    Buffer.concat([hex(marker), hex((body.length + 2).toString(16).padStart(4, '0')), body]);
  // In the pixels, a zero follows each 0xff so that it is not read as a marker.
  const scan = Buffer.from(pixels.toString('latin1').replaceAll('\xff', '\xff\0'), 'latin1');
  const exif = segment('ffe1', Buffer.concat([Buffer.from('Exif\0\0'), thumbnail ?? hex('')]));
  return Buffer.concat([hex('ffd8'), exif, segment('ffda', hex('01 0100 003f00')), scan, hex('ffd9')]);
}

function gif(pixels: Buffer, frames: number): Buffer {
  const [screen, delay, place] = ['0100 0100 800000 000000ffffff', '21f9 04 00000000 00', '2c 00000000 01000100 00 02'];
  const frame = Buffer.concat([hex(delay), hex(place), Buffer.from([pixels.length]), pixels, hex('00')]);
  return Buffer.concat([Buffer.from('GIF89a'), hex(screen), ...Array(frames).fill(frame), hex('3b')]);
}

function webp(pixels: Buffer): Buffer {
  const file = Buffer.concat([Buffer.from('RIFF....WEBPVP8L....'), pixels]);
  file.writeUInt32LE(file.length - 8, 4);
  file.writeUInt32LE(pixels.length, 16);
  return file;
}

/** A text chunk after the header. Nothing here reads its checksum. */
function pngWith(text: Buffer): Buffer {
  const [whole, afterHeader] = [png(), 33];
  const chunk = [Buffer.from([0, 0, 0, text.length]), Buffer.from('tEXt'), text, hex('00000000')];
  return Buffer.concat([whole.subarray(0, afterHeader), ...chunk, whole.subarray(afterHeader)]);
}

const images = {
  'image/png': data.map(pngWith),
  'image/jpeg': fc
    .tuple(data, fc.boolean())
    .map(([pixels, isPhoto]) => jpeg(pixels, isPhoto ? jpeg(pixels) : undefined)),
  'image/gif': fc.tuple(data, fc.integer({ min: 1, max: 3 })).map(([pixels, frames]) => gif(pixels, frames)),
  'image/webp': data.map(webp),
};

async function read(bytes: Buffer) {
  const run = async () => ({ code: 0, stdout: bytes.toString('base64'), stderr: '' });
  const [image] = await readImages(['/picture'], [{ isConnected: true, inherited: () => ({}), run }], {});
  return image;
}

test.for(Object.entries(images))('an %s is taken whole, and refused wherever it is cut off', async ([type, image]) => {
  await fc.assert(
    fc.asyncProperty(image, data, fc.nat(), async (bytes, trailer, cut) => {
      // Phones append their own data to a picture.
      for (const file of [bytes, Buffer.concat([bytes, trailer])])
        expect(await read(file)).toMatchObject({ stored: { mime_type: type }, data: file.toString('base64') });
      await expect(read(bytes.subarray(0, cut % bytes.length))).rejects.toMatchObject({ code: 'invalid_argument' });
    }),
  );
});

test('an image with a damaged byte is taken or refused, and nothing else', async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(...Object.values(images)), fc.nat(45), fc.nat(255), async (bytes, at, byte) => {
      const { code = 'invalid_argument', stack } = await read(Buffer.from(bytes.with(at % bytes.length, byte))).catch(
        (error) => ({ code: String(error.code), stack: error.stack }),
      );
      expect(code, stack).toBe('invalid_argument');
    }),
  );
});
