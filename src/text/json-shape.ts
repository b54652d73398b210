import { limits } from '../protocol/limits.ts';

/**
 * Describes the problem if a JSON text is nested too deeply or has too many values. Call it before parsing: a parsed
 * line of brackets takes forty times its size, and code that walks it overflows the stack.
 */
export function shapeFault(json: string, mostValues: number): string | undefined {
  if (json.length <= limits.jsonDepth) return undefined;
  let [depth, values] = [0, 1];
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark === '"') at = closingQuote(json, at);
    else if (mark === ']' || mark === '}') depth--;
    else if (mark === ',' || mark === '[' || mark === '{') {
      if (mark !== ',' && ++depth > limits.jsonDepth) return `is nested more than ${limits.jsonDepth} deep`;
      if (++values > mostValues) return `holds more than ${mostValues.toLocaleString('en')} values`;
    }
  }
  return undefined;
}

function closingQuote(json: string, opening: number): number {
  for (let at = opening; (at = json.indexOf('"', at + 1)) >= 0;) {
    let slashes = 0;
    while (json[at - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return at;
  }
  return json.length;
}
