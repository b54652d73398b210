import type { EventEmitter } from 'node:events';
import type { Decision } from '../../protocol/prompt.ts';
import type { Meter } from '../../providers/provider.ts';
import type { FlowRecord } from '../../store/flows.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Program } from '../seats/seat-process.ts';
import type { TaskEvents } from './live-task.ts';
import type { PendingPrompt } from './pending-prompt.ts';

/** The event bus that connects the parts of the supervisor. */
export type Events = EventEmitter<
  TaskEvents & {
    /** Sent once for each task, after the `task` event that reports its end. */
    ended: [task: TaskRecord];
    /** A running task's CLI got an error and is retrying. */
    blocker: [task: TaskRecord];
    quota: [task: TaskRecord, meters: Meter[]];
    /** A flow has taken a step, or has failed to. */
    flow: [flow: FlowRecord, before: FlowRecord | undefined];
    /** No flow is between two steps any longer. */
    flows_idle: [];
    /** `prompts` is every open prompt, in any workspace. */
    handed_over: [workspaceId: string, prompts: PendingPrompt[]];
    prompt_opened: [prompt: PendingPrompt];
    prompt_closed: [prompt: PendingPrompt, decision: Decision];
    /** Some workspace may have something new to receive. */
    inbox: [];
    /** A running task has started a terminal program. */
    program: [task: TaskRecord, program: Program];
    /** A program's screen has opened or ended. */
    screens: [];
    pruned: [ids: Set<string>];
    settings: [];
  }
>;
