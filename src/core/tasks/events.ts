import type { EventEmitter } from 'node:events';
import type { Decision } from '../../protocol/prompt.ts';
import type { MeetingRecord } from '../../store/meetings.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { PendingPrompt } from './pending-prompt.ts';
import type { Program } from '../../features/screens/live-screen.ts';
import type { TaskEvents } from './live-task.ts';

/** How the parts of the supervisor hear of each other's changes. */
export type Events = EventEmitter<
  TaskEvents & {
    /** Once for each task, after its last `task` event as a live one. */
    ended: [task: TaskRecord];
    /** A running task's CLI met an error and is retrying. */
    blocker: [task: TaskRecord];
    /** Somebody other than its boss steered it, or took its seat over. */
    stepped_in: [task: TaskRecord];
    /** A meeting, or its round, has changed. */
    meeting: [meeting: MeetingRecord];
    /** `prompts` are all that are open, in any workspace. */
    handed_over: [workspaceId: string, prompts: PendingPrompt[]];
    prompt_opened: [prompt: PendingPrompt];
    prompt_closed: [prompt: PendingPrompt, decision: Decision];
    /** A workspace may have something new to receive. */
    inbox: [workspaceId: string];
    /** A running task's program has the PTY for everything. */
    program: [task: TaskRecord, program: Program];
    /** One has opened or ended. */
    screens: [];
    /** These tasks and meetings have left the history. */
    pruned: [ids: Set<string>];
    settings: [];
  }
>;
