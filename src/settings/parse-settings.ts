import { describeIssue } from '../text/schema-issue.ts';
import { parseJson } from './json-syntax.ts';
import { settingsSchema, type Settings } from './schema.ts';

/** Throws an error that names the cause and its location. It never quotes a value, as the file may hold API keys. */
export function parseSettings(text: string): Settings {
  const json = parseJson(text, 'jsonc');
  const { data, error } = settingsSchema.safeParse(json === undefined ? {} : json, { reportInput: true });
  if (!error) return data;
  const { cause, fix } = describeIssue(settingsSchema, error.issues[0]!);
  throw new Error(fix ? `${cause} ${fix}` : cause);
}
