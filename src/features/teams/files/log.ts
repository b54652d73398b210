import { unitMs } from '../../../text/duration.ts';
import { blocksOf, endingOf, withBlock } from './markdown.ts';
import type { Source } from './project-files.ts';
import { oneLine } from './spelling.ts';

const two = (number: number): string => String(number).padStart(2, '0');

/** Uses local time, like every date in this file. */
export const dayOf = (date: Date): string => `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;

/** Such as `2026-W52`. A week belongs to the year of its Thursday. */
export function isoWeek(date: Date): string {
  const thursday = new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate() + 4 - (date.getDay() || 7)));
  const year = thursday.getUTCFullYear();
  return `${year}-W${two(Math.floor((thursday.getTime() - Date.UTC(year, 0, 1)) / unitMs.d / 7) + 1)}`;
}

export function withLogLine(source: Source, title: string, text: string, now: Date): string {
  const line = `- ${dayOf(now)} ${two(now.getHours())}:${two(now.getMinutes())} ${oneLine(text)}`;
  if (source.text === '') return `# ${oneLine(title)} ${isoWeek(now)}\n\n${line}\n`;
  const endsInList = /[\r\n]$/.test(source.text) && blocksOf(source.text).at(-1)?.type === 'bullet_list_close';
  return endsInList ? source.text + line + endingOf(source.text) : withBlock(source, line);
}
