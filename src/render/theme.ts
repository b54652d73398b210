import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import auto from '../../themes/auto.json' with { type: 'json' };
import { messageOf } from '../protocol/refusal.ts';
import { section } from '../settings/forgiving.ts';
import { parseJson } from '../settings/json-syntax.ts';
import { decodeText } from '../text/decode.ts';
import { didYouMean } from '../text/nearest.ts';
import { resolveFrom } from '../text/paths.ts';
import type { Language } from '../text/preamble.ts';
import { retell } from '../text/retold/retell.ts';
import { describeIssue } from '../text/schema-issue.ts';

export type Tone = keyof typeof auto;
/** For each tone, the parameters of its SGR sequences. */
export type Theme = Record<Tone, string[]>;

const hues = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const codes = new Map([
  ...Object.entries({ bold: 1, dim: 2, italic: 3, underline: 4, inverse: 7, strikethrough: 9 }),
  ...hues.flatMap((hue, index) => [[hue, 30 + index] as const, [`bright-${hue}`, 90 + index] as const]),
]);

function codeOf(word: string): string | undefined {
  if (word.startsWith('on-')) {
    // A colour's code as a background is ten higher.
    const [, first, rest] = /^([39]\d)(.*)/.exec(codeOf(word.slice('on-'.length)) ?? '') ?? [];
    return first && `${Number(first) + 10}${rest}`;
  }
  if (/^#[0-9a-f]{6}$/.test(word)) return `38;2;${[...Buffer.from(word.slice(1), 'hex')].join(';')}`;
  return /^\d+$/.test(word) && Number(word) < 256 ? `38;5;${Number(word)}` : codes.get(word)?.toString();
}

const lookSchema = z.string().transform((look, context) =>
  (look.toLowerCase().match(/[^\s,]+/g) ?? []).map((word) => {
    const code = codeOf(word);
    if (code !== undefined) return code;
    const fix = `${didYouMean(word, [...codes.keys()])}Use a style, a colour's name, 0 to 255, or #rrggbb, with on- before it for a background`;
    context.addIssue({ code: 'custom', message: `${JSON.stringify(word)} is not a style or a colour. ${fix}` });
    return z.NEVER;
  }),
);

export const isColour = (code: string): boolean => code.length > 1;

const themeSchema = section(Object.fromEntries(Object.keys(auto).map((tone) => [tone, lookSchema.optional()])));

export const defaultTheme = themeSchema.parse(auto) as Theme;

const tonesOfCode = /^(keyword|string|number|comment|name|(added|removed)(_word)?)$/;

/**
 * Fills in the tones that a theme omits from `auto`.
 * Omitted diff tones follow the theme's `good` and `bad`, and code gets no colour if the rest of the theme has none.
 */
function completed(own: Partial<Theme>): Theme {
  const theme = { ...defaultTheme, ...own };
  const inverse = codeOf('inverse')!;
  // Someone who cannot tell red from green has changed `good` and `bad`, and needs the same colours in a diff.
  if (own.good) theme.added_word = [inverse, ...own.good];
  if (own.bad) Object.assign(theme, { removed: own.bad, removed_word: [inverse, ...own.bad] });
  const tones = Object.keys(theme) as Tone[];
  if (!tones.some((tone) => !tonesOfCode.test(tone) && theme[tone].some(isColour)))
    for (const tone of tones) theme[tone] = theme[tone].filter((code) => !isColour(code));
  return { ...theme, ...own };
}

/** A relative path is taken from the folder of the settings file. */
interface Places {
  install: { root: string };
  settings: { path: string; current(): { language: Language } };
  env: NodeJS.ProcessEnv;
}

export function builtInThemes({ install }: Places): string[] {
  return readdirSync(join(install.root, 'themes')).map((file) => basename(file, '.json'));
}

/** By name or by path. Throws an error that names the file and its fault. */
export function readTheme(name: string, places: Places): Theme {
  const { install, settings, env } = places;
  const known = builtInThemes(places);
  const fault = (words: string, cause?: unknown): Error =>
    new Error(retell(words, settings.current().language), { cause });
  const isPath = /[/.]/.test(name);
  if (!isPath && !known.includes(name.toLowerCase()))
    throw fault(`There is no theme "${name}". ${didYouMean(name, known)}Use ${known.join(', ')} or a path.`);
  const path = isPath
    ? resolveFrom(dirname(settings.path), name, env.HOME)
    : join(install.root, 'themes', `${name.toLowerCase()}.json`);
  try {
    const json = parseJson(decodeText(readFileSync(path)), 'json');
    const { data, error } = themeSchema.safeParse(json, { reportInput: true });
    if (!error) return completed(data);
    throw new Error(Object.values(describeIssue(themeSchema, error.issues[0]!)).join(' '));
  } catch (error) {
    throw fault(`The theme ${path} is broken: ${messageOf(error)}`, error);
  }
}
