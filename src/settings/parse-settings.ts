import { printParseErrorCode, visit } from 'jsonc-parser';
import { describeIssue } from '../text/schema-issue.ts';
import { settingsSchema, type Settings } from './schema.ts';

/** Throws an error that names the cause and its place. It quotes no value, as the file may hold keys. */
export function parseSettings(text: string): Settings {
  const json = text.replace(/^\uFEFF/, '');
  if (json.trim() !== '') checkSyntax(json);
  const { data, error } = settingsSchema.safeParse(JSON.parse(json.trim() || '{}'), {
    reportInput: true,
  });
  if (!error) return data;
  const { cause, mend } = describeIssue(settingsSchema, error.issues[0]!);
  throw new Error(mend ? `${cause} ${mend}` : cause);
}

/** `JSON.parse` tells no line, and lets the second of two equal keys win in silence. */
export function checkSyntax(json: string): void {
  const keys: Set<string>[] = [];
  let comma: [line: number, column: number] = [0, 0];
  const fail = (cause: string, line: number, column: number): never => {
    throw new Error(`line ${line + 1}, column ${column + 1}: ${cause}.`);
  };
  visit(json, {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    onObjectProperty(key, _offset, _length, line, column) {
      if (keys.at(-1)?.has(key)) fail(`${JSON.stringify(key)} is given twice`, line, column);
      keys.at(-1)?.add(key);
    },
    onSeparator: (_character, _offset, _length, line, column) => void (comma = [line, column]),
    onComment: (_offset, _length, line, column) => fail('JSON has no comments', line, column),
    onError(code, offset, _length, line, column) {
      const found = json.charAt(offset);
      if (/[}\]]/.test(found) && json.slice(0, offset).trimEnd().endsWith(','))
        fail('JSON has no trailing commas', ...comma);
      if (/['‘“”]/.test(found)) fail('JSON has only straight double quotes', line, column);
      if (printParseErrorCode(code) === 'InvalidSymbol')
        fail('JSON has no bare words or marks: put text in double quotes, and nothing outside the { }', line, column);
      fail(
        printParseErrorCode(code)
          .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
          .toLowerCase(),
        line,
        column,
      );
    },
  });
}
