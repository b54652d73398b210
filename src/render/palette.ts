import { defaultTheme, type Theme, type Tone } from './theme.ts';

export type { Tone };

/** Each tone styles one line of safe text. Tones do not nest. */
export type Palette = Record<Tone, (text: string) => string> & { coloured: boolean };

const isColour = (code: string): boolean => code.length > 1;

export function paletteFor(env: NodeJS.ProcessEnv, theme: Theme = defaultTheme): Palette {
  const coloured = !env.NO_COLOR && Object.values(theme).flat().some(isColour);
  const styles = Object.entries(theme).map(([tone, codes]) => {
    const start = codes
      .filter((code) => coloured || !isColour(code))
      .map((code) => `\x1b[${code}m`)
      .join('');
    return [tone, (text: string) => (start && text ? `${start}${text}\x1b[0m` : text)];
  });
  return { ...(Object.fromEntries(styles) as Record<Tone, (text: string) => string>), coloured };
}
