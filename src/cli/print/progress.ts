import type { TranscriptUpdate } from '../../protocol/room.ts';
import { eventText } from '../../text/event-text.ts';

/** Prints a task's progress. Its last text is held back, since that is the answer and goes to stdout. */
export function progressPrinter(stream: { write(text: string): unknown }): (update: TranscriptUpdate) => void {
  let lastText = '';
  let hasBegun = false;
  return ({ reset, events }) => {
    // A later snapshot would repeat what is printed already.
    if (reset && hasBegun) return void (lastText = '');
    hasBegun = true;
    for (const event of events) {
      if (event.type === 'text') lastText += event.text;
      else if (event.type !== 'tool_started') stream.write(eventText(event));
      else {
        stream.write(eventText({ type: 'text', text: lastText }) + eventText(event));
        lastText = '';
      }
    }
  };
}
