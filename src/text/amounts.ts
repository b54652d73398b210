// Parses limits as a person types them. Each function returns undefined unless the amount is above zero.
import { unitMs } from './duration.ts';

const figure = String.raw`(\d+(?:\.\d+)?|\.\d+)`;

/** `90`, `90s`, `30m`, `1.5h` or `1h30m`. */
export function secondsIn(typed: string): number | undefined {
  const text = typed.trim().toLowerCase();
  if (new RegExp(`^${figure}$`).test(text)) return aboveZero(Number(text));
  const pieces = [...text.matchAll(new RegExp(`${figure} ?([dhms]) ?`, 'gy'))];
  if (pieces.map(([piece]) => piece).join('') !== text) return undefined;
  const ms = pieces.reduce((sum, [, count, unit]) => sum + Number(count) * unitMs[unit as keyof typeof unitMs], 0);
  return aboveZero(ms / 1000);
}

/** `2`, `0.50` or `$2`. */
export function dollarsIn(typed: string): number | undefined {
  return aboveZero(Number(new RegExp(`^\\$?${figure}$`).exec(typed.trim())?.[1]));
}

/** `200000`, `200k` or `1.5m`. */
export function tokensIn(typed: string): number | undefined {
  const [, digits, unit] = new RegExp(`^${figure}([km])?$`).exec(typed.trim().toLowerCase()) ?? [];
  const count = Number(`${digits}e${unit === 'm' ? 6 : unit === 'k' ? 3 : 0}`);
  return Number.isSafeInteger(count) ? aboveZero(count) : undefined;
}

function aboveZero(amount: number): number | undefined {
  return amount > 0 && Number.isFinite(amount) ? amount : undefined;
}
