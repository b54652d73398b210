import { parse, type ParseError } from 'jsonc-parser';
import { removeJson, setJson } from '../../settings/json-edit.ts';
import { parseJson } from '../../settings/json-syntax.ts';
import type { Format } from './format.ts';

export const json: Format = {
  empty: '{}\n',
  parse: (text) => parseJson(text, 'json'),
  set: setJson,
  remove: removeJson,
};

/** With comments and trailing commas. */
export const jsonc: Format = {
  ...json,
  parse(text) {
    const errors: ParseError[] = [];
    const data: unknown = parse(text, errors, { allowTrailingComma: true });
    if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length}: this is not JSON.`);
    return data;
  },
};
