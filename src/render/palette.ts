import { defaultTheme, isColour, type Theme, type Tone } from './theme.ts';

export type { Tone };

/** Each tone styles one line of safe text. To nest them, use spans.ts. */
export type Palette = Record<Tone, (text: string) => string> & { coloured: boolean };

/** These tones style every cell, including blank ones. Any other tone styles only visible text. */
const fillsBlanks = /^(cursor|selected|mark|(added|removed)(_word)?)$/;
/** Padding, indentation, borders, and a text that is one space. */
const notLetters = /^ $|(?: {2}|[\u2500-\u257f])[ \u2500-\u257f]*/g;

const sequenceOf = (codes: string[]): string => codes.map((code) => `\x1b[${code}m`).join('');

/**
 * The SGR codes that turn off a style that would be visible in a blank cell.
 * Turning off a background also resets the foreground, which was chosen to suit it.
 */
function undoing(code: string): string[] {
  if (/^(4|10)\d/.test(code)) return ['39', '49'];
  return /^[479]$/.test(code) ? [`2${code}`] : [];
}

export function paletteFor(env: NodeJS.ProcessEnv, theme: Theme = defaultTheme): Palette {
  const coloured = !env.NO_COLOR && Object.values(theme).flat().some(isColour);
  const styles = Object.entries(theme).map(([tone, all]) => {
    const codes = all.filter((code) => coloured || !isColour(code));
    const start = sequenceOf(codes);
    const pause = fillsBlanks.test(tone) ? '' : sequenceOf(codes.flatMap(undoing));
    const spared = (text: string): string => (pause ? text.replace(notLetters, `${pause}$&${start}`) : text);
    return [tone, (text: string) => (start && text ? `${start}${spared(text)}\x1b[0m` : text)];
  });
  return { ...(Object.fromEntries(styles) as Record<Tone, (text: string) => string>), coloured };
}
