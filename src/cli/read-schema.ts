import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { limits } from '../protocol/limits.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { parseJson } from '../settings/json-syntax.ts';
import { decodeText } from '../text/decode.ts';
import { shapeFault } from '../text/json-shape.ts';

/** The supervisor enforces the exact limit, which ignores indentation. So the file may be several times larger. */
const mostFileBytes = 16 * limits.schemaBytes;

/** Reads the file of `--output-schema`. It may be a pipe, as `<(...)` gives. */
export async function readSchema(path: string): Promise<Record<string, unknown>> {
  try {
    const bytes = await buffer(createReadStream(path, { end: mostFileBytes }));
    if (bytes.length > mostFileBytes) throw new Error(`it is larger than ${limits.schemaBytes / 1024} KiB.`);
    const text = decodeText(bytes);
    const fault = shapeFault(text, limits.requestValues);
    if (fault) throw new Error(`it ${fault}.`);
    const schema = parseJson(text, 'jsonc');
    if (typeof schema !== 'object' || schema === null || Array.isArray(schema))
      throw new Error('it does not contain a JSON object.');
    return schema as Record<string, unknown>;
  } catch (error) {
    const cause = path.trimStart().startsWith('{')
      ? 'it takes the name of a file, and not the schema itself.'
      : messageOf(error);
    throw new Refusal('invalid_argument', `--output-schema ${path}: ${cause}`, {
      next: 'Give a file that holds a JSON Schema, such as {"type":"object","required":["ok"]}.',
    });
  }
}
