import { getNodeValue, parseTree, printParseErrorCode, visit, type ParseErrorCode } from 'jsonc-parser';
import { limits } from '../protocol/limits.ts';

/** Characters that a Chinese keyboard or a word processor types instead of JSON's punctuation. */
const lookAlikes: [marks: RegExp, name: string, wanted: string][] = [
  [/[：﹕]/, 'a full-width colon', '":"'],
  [/[，、﹐]/, 'a full-width comma', '","'],
  [/[;；]/, 'a semicolon', '","'],
  [/[｛｝]/, 'a full-width brace', '"{" or "}"'],
  [/[［］【】]/, 'a full-width bracket', '"[" or "]"'],
  [/[“”‘’„]/, 'a curly quote', 'a straight double quote'],
  [/[＂＇「」]/, 'a full-width quote', 'a straight double quote'],
  [/\u3000/, 'a full-width space', 'a plain space'],
  [/[\u00a0\u2000-\u200d\u202f\u2060\ufeff]/, 'a no-break or invisible space', 'a plain space'],
  [/[\uff01-\uff5e。]/, 'a full-width character', 'its plain form'],
];

/**
 * Parses JSON. The dialect `jsonc` also allows comments, trailing commas and a text with no value. An error names the
 * line and the cause, and never quotes a value. `JSON.parse` reports no line, and silently accepts duplicate keys.
 */
export function parseJson(text: string, dialect: 'json' | 'jsonc'): unknown {
  const isLenient = dialect === 'jsonc';
  const options = { allowTrailingComma: isLenient, allowEmptyContent: isLenient };
  const keys: Set<string>[] = [];
  const fail = (cause: string, offset: number): never => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new Error(`line ${lines.length}, column ${lines.at(-1)!.length + 1}: ${cause}.`);
  };
  // The parser calls itself for each level, and would overflow the stack.
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > limits.jsonDepth) fail(`it is nested more than ${limits.jsonDepth} deep`, offset);
  };
  visit(
    text,
    {
      onArrayBegin: enter,
      onArrayEnd: () => void depth--,
      onObjectBegin(offset) {
        enter(offset);
        keys.push(new Set());
      },
      onObjectEnd() {
        depth--;
        keys.pop();
      },
      onObjectProperty(key, offset) {
        if (keys.at(-1)?.has(key)) fail(`${JSON.stringify(key)} is given twice`, offset);
        keys.at(-1)?.add(key);
      },
      onComment: (offset) => void (isLenient || fail('JSON has no comments', offset)),
      onError: (code, offset, length) => fail(...faultAt(text, code, offset, length)),
    },
    options,
  );
  const tree = parseTree(text, [], options);
  // The parser's objects have no prototype. Cloning turns them into ordinary objects.
  return tree && structuredClone<unknown>(getNodeValue(tree));
}

function faultAt(text: string, code: ParseErrorCode, offset: number, length: number): [cause: string, offset: number] {
  const [before, token, kind] = [text.slice(0, offset), text.slice(offset, offset + length), printParseErrorCode(code)];
  // A curly quote does not close a string, so the string runs on and the parser reports the error too late.
  const runsOn = kind === 'UnexpectedEndOfString' ? token : /"[^"\r\n]*"$/.exec(before.slice(-500))?.[0];
  const closing = runsOn?.search(/[“”](?=\s*(?:[:,：，}\]]|$))/) ?? -1;
  const stray = kind === 'InvalidSymbol' ? token.search(/[^ -~]|;/) : -1;
  const at = closing >= 0 ? text.lastIndexOf(runsOn!, offset) + closing : stray >= 0 ? offset + stray : -1;
  const [, name, wanted] = lookAlikes.find(([marks]) => marks.test(text.charAt(at))) ?? [];
  if (name) return [`this is ${name}; write ${wanted} in its place`, at];

  if (/^[}\]]/.test(token) && before.trimEnd().endsWith(','))
    return ['JSON has no trailing commas', before.trimEnd().length - 1];
  if (token.startsWith("'")) return ['JSON has only straight double quotes', offset];
  if (kind === 'InvalidSymbol')
    return ['JSON has no bare words or marks: put text in double quotes, and nothing outside the { }', offset];
  return [kind.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase(), offset];
}
