import type { RoomLink } from '../../client/room-link.ts';
import type { RoomUpdate } from '../../protocol/room.ts';
import { onMachine } from '../../text/on-machine.ts';
import { partNameOf } from '../../text/pipeline-text.ts';
import { safeLine } from '../../text/safe-text.ts';
import { progressPrinter } from './progress.ts';

/** Prints the progress of each part of the pipeline `id`. If candidates run in parallel, each line names its source. */
export function partsFollower(
  link: RoomLink,
  id: string,
  stream: NodeJS.WritableStream,
  hasCandidates: boolean,
): (update: RoomUpdate) => void {
  const followed = new Set<string>();
  return ({ tasks }) => {
    for (const task of tasks) {
      const { invocation_id, part_of, status, provider } = task;
      if (part_of?.id !== id || status === 'queued' || followed.has(invocation_id)) continue;
      followed.add(invocation_id);
      const step = part_of.step === 'work' ? '' : ` ${partNameOf(task)}`;
      const tag = hasCandidates ? `[${safeLine(onMachine(provider, task))}${step} ${invocation_id.slice(0, 4)}] ` : '';
      const write = (text: string): boolean => stream.write(text.replace(/[^\n]*\n/g, (line) => tag + line));
      link.follow(invocation_id, progressPrinter({ write }));
    }
  };
}
