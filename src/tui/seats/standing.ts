// Decides which section a seat belongs in, and what its row says.
import type { Doing, TaskCard } from '../../protocol/room.ts';
import { endedWell, endingOf, hasEnded } from '../../protocol/status.ts';
import { look, statusLooks, taskLook, type Look } from '../../render/wording.ts';
import { shortDuration, unitMs } from '../../text/duration.ts';
import { waitingWords } from '../../text/pipeline-text.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Since } from '../ages.ts';
import { turnIn } from '../meetings/turns.ts';
import {
  contendersOf,
  failureOf,
  hasWork,
  isRunning,
  liveTaskOf,
  outcomeOf,
  promptsOf,
  withSteps,
  type Seat,
} from './seat.ts';

/** The parts of the list, in its order. */
export const sections = ['needs', 'ready', 'working', 'waiting', 'done'] as const;
export type Section = (typeof sections)[number];

/** A seat with no activity for this long is shown as quiet. */
const quietMs = 2 * unitMs.m;

export function sectionOf(seat: Seat, isUnread: boolean): Section {
  const { task } = seat;
  const all = withSteps(seat);
  if (all.some(({ prompts, isTakenOver, shown }) => prompts.length > 0 || isTakenOver || shown.held?.unsent))
    return 'needs';
  if (all.some(isRunning)) return 'working';
  const live = all.find(liveTaskOf);
  if (live) return liveTaskOf(live)?.status === 'queued' || live.shown.status === 'queued' ? 'waiting' : 'working';
  if (task.archived) return 'done';
  if (contendersOf(seat).length > 1) return 'needs';
  const ending = endingOf(task);
  // A cancelled task needs no attention, unless it leaves unlanded work from earlier turns.
  if (ending === 'cancelled') return hasWork(seat) && seat.shown.earlier?.length ? 'needs' : 'done';
  // The dependency has a row of its own.
  if (ending === 'dependency_failed' && seat.after.length > 0) return 'done';
  const wentWell = endedWell(outcomeOf(seat)) && !failureOf(seat) && !failedLandingOf(seat);
  // The seat waits until git has reported on its worktree. Only then is it known to be ready.
  if (hasWork(seat)) return !wentWell ? 'needs' : task.work ? 'ready' : 'waiting';
  if (wentWell || hasLanded(seat)) return 'done';
  // A blocked or interrupted task still needs the person after they have read it.
  const isStuck = (ending === 'blocked' || ending === 'interrupted') && task.error?.code !== 'permission_denied';
  return isUnread || (isStuck && !task.meeting && !task.landing && task.work?.state !== 'gone') ? 'needs' : 'done';
}

/**
 * Whether this task's work has landed. The state `landed` is not enough: a follow-up that was cut short before it
 * changed a file has that state from earlier turns.
 */
function hasLanded({ task, landing }: Seat): boolean {
  return landing?.landing?.landed !== undefined || (task.work?.state === 'landed' && task.status === 'succeeded');
}

export function failedLandingOf(seat: Seat): TaskCard | undefined {
  const { landing } = seat;
  const hasFailed = landing && hasEnded(landing.status) && !['succeeded', 'cancelled'].includes(landing.status);
  return hasFailed && hasWork(seat) ? landing : undefined;
}

/** Its state, in a word or two. */
export function lookOf(seat: Seat): Look {
  const { task, shown, candidate, landing, meeting, isTakenOver } = seat;
  if (isTakenOver) return statusLooks.takenOver;
  if (promptsOf(seat).length > 0) return statusLooks.asking;
  if (turnIn(meeting?.last_round, task.meeting?.member)?.status === 'pending_review') return statusLooks.toReview;
  const live = liveTaskOf(seat);
  if (live) return shown.status === 'queued' ? statusLooks.queued : statusLooks[live.status];
  const count = contendersOf(seat).length;
  if (count > 1) return { glyph: '◆', word: t('keep one of {count}', { count }), tone: 'urgent' };
  if (failureOf(seat) === 'conflict') return look('✗', 'conflict', 'bad');
  if (failedLandingOf(seat))
    return look('✗', landing?.error?.code === 'check_failed' ? 'check failed' : 'not landed', 'bad');
  if (landing?.landing?.landed) return taskLook(landing);
  if (hasLanded(seat) && !task.pipeline?.landed) return look('✓', 'merged', 'plain');
  if (candidate?.invocation_id !== task.invocation_id) return taskLook(task);
  if (candidate.outcome) return statusLooks[candidate.outcome];
  return task.status === 'succeeded' ? look('●', 'in review', 'accent') : statusLooks.queued;
}

export function heldLook({ held }: TaskCard): Look | undefined {
  if (!held) return undefined;
  return held.unsent ? look('△', 'message not sent', 'attention') : look('»', 'message waits', 'accent');
}

/** The status text of a seat's row: the result of the work, or what the seat is doing now. */
export function newsOf(seat: Seat, now: number): Omit<Look, 'glyph'> {
  const { task, shown, meeting } = seat;
  const state = lookOf(seat);
  if (seat.isTakenOver) return state;
  if (shown.held?.unsent) return heldLook(shown)!;
  if (liveTaskOf(seat) || withSteps(seat).some(isRunning)) {
    const { word, tone } = progressOf(seat, now);
    return { word: [heldLook(shown)?.glyph, word].filter(Boolean).join(' '), tone };
  }

  if (sectionOf(seat, false) === 'waiting') return { word: t('reading its changes…'), tone: 'quiet' };
  const block = task.status === 'blocked' && !hasLanded(seat) ? blocks[task.error?.code ?? ''] : undefined;
  if (block) return { word: t(block), tone: state.tone };
  const absence = meeting?.last_round?.absent?.find(({ seat: member }) => member === task.meeting?.member)?.cause;
  const showsOwnError = state.word === statusLooks.failed.word || state.word === statusLooks.blocked.word;
  const cause = showsOwnError ? (task.error?.message ?? absence) : failedLandingOf(seat)?.error?.message;
  const word = state === statusLooks.passed ? t('check passed') : state.word;
  const remarks: Partial<Record<string, Phrase>> = { clean: 'no changes', gone: 'discarded', unknown: 'not readable' };
  const remark = remarks[task.work?.state ?? ''];
  if (remark === 'discarded' && !cause && endingOf(task) !== 'landed') return { word: t(remark), tone: 'quiet' };
  const tone = state.tone === 'good' || state.tone === 'plain' ? 'quiet' : state.tone;
  return { word: [word, cause?.split('\n')[0] ?? (remark && t(remark))].filter(Boolean).join(': '), tone };
}

/** Short labels for these error codes. A CLI's own messages are long, and name the cause last. */
const blocks: Partial<Record<string, Phrase>> = {
  authentication_failed: 'needs a login',
  invalid_api_key: 'needs a valid key',
  insufficient_quota: 'out of quota',
  billing_error: 'billing problem',
  permission_denied: 'was denied',
};

function progressOf(seat: Seat, now: number): Omit<Look, 'glyph'> {
  const { task, shown, after } = seat;
  const awaited = after.filter(({ status }) => !hasEnded(status)).map(({ title }) => title);
  const waiting = task.waiting ?? shown.waiting;
  if (waiting?.on === 'dependency' && awaited.length > 0)
    return { word: t('after {title}', { title: awaited.join(', ') }), tone: 'quiet' };
  if (waiting) return { word: waitingWords(waiting, now).join(' '), tone: 'quiet' };
  if (shown.landing) return { word: t('landing'), tone: 'quiet' };

  const atWork = withSteps(seat).filter(isRunning);
  const attempt = task.pipeline?.attempts_used ?? 1;
  const lead = attempt > 1 ? `${t('attempt {count}', { count: attempt })} · ` : '';
  const silence = now - Math.max(...atWork.map((each) => each.shown.doing?.at ?? now));
  if (atWork.length > 0 && silence >= quietMs)
    return { word: lead + t('quiet for {time}', { time: shortDuration(silence) }), tone: 'attention' };
  const candidates = task.pipeline?.candidates;
  if (candidates) {
    const counts = { count: candidates.filter(({ outcome }) => outcome).length, all: candidates.length };
    return { word: t('{count} of {all} done', counts), tone: 'quiet' };
  }
  if (atWork.length > 0 && !isRunning(seat)) return { word: lead + t('in review'), tone: 'quiet' };
  return { word: lead + (shown.doing ? doingWords(shown.doing) : lookOf(seat).word), tone: 'quiet' };
}

const doings: Record<Doing['kind'], Phrase> = {
  preparing: 'setting up {subject}',
  starting: 'starting {subject}',
  thinking: 'thinking {subject}',
  writing: 'writing {subject}',
  reading: 'reading {subject}',
  editing: 'editing {subject}',
  running: 'running {subject}',
  calling: 'using {subject}',
  retrying: 'retrying {subject}',
  checking: 'checking {subject}',
};

const doingWords = ({ kind, subject = '' }: Doing): string => t(doings[kind], { subject }).trim();

/** The moment that a task's age counts from. */
export function sinceOf(task: TaskCard): Since {
  const at = (hasEnded(task.status) ? task.ended_at : task.started_at) ?? task.created_at;
  return { at, isAtWork: task.status === 'running' };
}
