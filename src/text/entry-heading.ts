import type { MeetingMessage } from '../protocol/meeting.ts';
import { fellShort } from '../protocol/status.ts';
import { authorNames } from './authors.ts';
import { counted } from './counted.ts';

export function headingOf({
  kind,
  seat,
  by = 'boss',
  author,
  images,
  outcome,
  private: isPrivate,
}: MeetingMessage): string {
  const headings = {
    task: `Task from ${authorNames[by]}`,
    host: `Remark by ${authorNames[by]}`,
    forward: `Forwarded: ${author}`,
    instructions: `Instructions for ${seat} alone`,
    answer: isPrivate ? `${seat}, not on the record` : `${seat}`,
    absent: `${seat} was absent`,
  };
  const note = fellShort(outcome) ? outcome : images && `with ${counted(images, 'image')}`;
  return note ? `${headings[kind]} (${note})` : headings[kind];
}
