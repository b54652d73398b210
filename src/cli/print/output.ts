import type { Context, JsonFlag } from '../context.ts';

/** Prints `value` as a line of JSON under `--json`, and otherwise `text`. */
export function print({ stdout }: Context, { json }: JsonFlag, value: unknown, text: string): void {
  stdout.write(json ? `${JSON.stringify(value)}\n` : text);
}
