// Generators for text as people and models write it: nearly right, and saved in any of the usual ways.
import fc from 'fast-check';
import { decodeText } from '../../src/text/decode.ts';
import './seed.ts';

export const runs = fc.readConfigureGlobal().numRuns;

/** Mostly from `usual`, so that many inputs are valid, and many others have only one odd thing in them. */
export const mostly = (usual: string[], odd: string[], weight = 6) =>
  fc.oneof({ weight, arbitrary: fc.constantFrom(...usual) }, fc.constantFrom(...odd));

export const joined = (piece: fc.Arbitrary<string>, maxLength = 4, between = '') =>
  fc.array(piece, { minLength: 1, maxLength }).map((all) => all.join(between));

/** A function that gives a text another letter case. */
export const recasing = fc.constantFrom(
  (text: string) => text,
  (text: string) => text.toUpperCase(),
  (text: string) => text.toLowerCase(),
  (text: string) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
);

/** A function that saves a text as some editor would, and reads it back as seatmux does. */
export const resaving = fc
  .tuple(fc.constantFrom('', '\ufeff'), fc.constantFrom('\n', '\r\n'), fc.boolean())
  .map(([mark, ending, endsLine]) => (text: string) => {
    const saved = mark + (text.trimEnd() + (endsLine ? '\n' : '')).replaceAll('\n', ending);
    return decodeText(Buffer.from(saved));
  });

/** A function that makes one slip in a text: it drops a character, adds one of `marks`, or does both. */
export const slipping = (...marks: string[]) =>
  fc.tuple(fc.nat(9999), fc.nat(1), fc.constantFrom('', ...marks)).map(([place, dropped, added]) => {
    const slip = (text: string) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + (added ? dropped : 1));
    };
    // A failure would otherwise print the function's source.
    return Object.assign(slip, { [fc.toStringMethod]: () => `slip(${JSON.stringify({ place, dropped, added })})` });
  });

/** What `read` returns, or the error that it throws. */
export function attempt<Value>(read: () => Value): { value?: Value; error?: Error } {
  try {
    return { value: read() };
  } catch (error) {
    return { error };
  }
}
