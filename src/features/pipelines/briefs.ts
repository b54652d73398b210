// The briefs that a pipeline sends its seats. Any text from a seat or a command goes inside a fence.
import type { Caller } from '../../core/caller.ts';
import { newFence } from '../../core/tasks/brief.ts';
import { stepOf } from '../../core/tasks/heads.ts';
import { answerId, briefId, type Messages } from '../../core/tasks/messages.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { ReviewReply } from '../../protocol/worktree.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { eventsOfType } from '../../store/transcripts.ts';
import { abridged } from '../../text/bytes.ts';
import { preambles } from '../../text/preamble.ts';
import { someOf } from '../../text/some-of.ts';
import { briefToFix } from '../landing/attempts.ts';
import type { WorktreeActions } from '../worktrees/actions.ts';

/** Length limits, in characters. Together they fit any current model's context, and shortened text is marked as cut. */
const longest = { brief: 100_000, answer: 40_000, diff: 160_000, calls: 10_000 };

export type Block = [holds: string, text: string | undefined];

export class Briefs {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsFile,
    private readonly messages: Messages,
    private readonly worktreeActions: WorktreeActions,
  ) {}

  async of({ id }: TaskRecord): Promise<string> {
    return (await this.messages.page(briefId(id))).output;
  }

  async answerOf({ id, output_bytes }: TaskRecord): Promise<string> {
    return output_bytes === undefined ? '' : (await this.messages.page(answerId(id))).output;
  }

  get noVerdict(): string {
    return this.words.noVerdict;
  }

  /** `failed` is the work whose check failed, the review that failed it, or the landing. */
  async toFix(failed: TaskRecord): Promise<string> {
    const { check } = failed;
    if (stepOf(failed) === 'land') return briefToFix(failed, this.settings.current().language);
    if (!check) return fenced(this.words.reviewFailed, [['findings', await this.shortAnswerOf(failed)]]);
    return fenced(this.words.checkFailed, checkBlocks(check));
  }

  /** `works` are the parts that did the work, oldest first. `tree` is the git tree that the reviewer is shown. */
  async toReview(caller: Caller, brief: string, works: TaskRecord[]): Promise<{ text: string; tree?: string }> {
    const work = works.at(-1)!;
    const { diff, warnings, tree } = await this.changesIn(caller, works);
    const text = fenced(this.words.review, [
      ['brief', abridged(brief, longest.brief)],
      ['answer', await this.shortAnswerOf(work)],
      ['check that passed', work.check?.command],
      ['diff', abridged(diff, longest.diff)],
      ['notes on the diff', warnings.join('\n') || (diff ? '' : 'No file has changed.')],
    ]);
    return { text, tree };
  }

  /** A summary of what other seats have done in the folder so far. Undefined if none has begun. */
  async accountOf(works: TaskRecord[]): Promise<string | undefined> {
    const begun = works.filter(({ stage }) => stage !== 'admit' && stage !== 'prepare');
    const last = begun.at(-1);
    if (!last) return undefined;
    const calls = await Promise.all(begun.map(({ id }) => eventsOfType(this.database, id, 'tool_started')));
    const spoke = begun.findLast(({ output_bytes }) => output_bytes);
    return fenced(this.words.takeOver, [
      ['changed files', someOf(new Set(begun.flatMap(({ files_changed = [] }) => files_changed)), 200)],
      ['tool calls', abridged(calls.flatMap((each) => each.map(({ summary }) => summary)).join('\n'), longest.calls)],
      ['last words', spoke && (await this.shortAnswerOf(spoke))],
      ['why it stopped', last.error?.message.split('\n')[0]],
    ]);
  }

  private get words(): (typeof preambles)['en']['pipeline'] {
    return preambles[this.settings.current().language].pipeline;
  }

  private async shortAnswerOf(task: TaskRecord): Promise<string> {
    return abridged(await this.answerOf(task), longest.answer);
  }

  /**
   * Outside git the diff is empty.
   * Any other git error stops the review, because a reviewer that saw no diff might pass anything.
   */
  private changesIn(caller: Caller, works: TaskRecord[]): Promise<ReviewReply> {
    return this.worktreeActions.review(caller, works.at(-1)!.id, works).catch((error: unknown) => {
      if (Refusal.from(error).code !== 'not_a_repository') throw error;
      return { diff: '', warnings: [messageOf(error)] };
    });
  }
}

export function checkBlocks({ command, exit_code, output }: NonNullable<TaskRecord['check']>): Block[] {
  return [
    ['command', command],
    [`output, with exit code ${exit_code}`, output],
  ];
}

export function fenced(introduce: (tag: string) => string, blocks: Block[]): string {
  const fence = newFence('material');
  const filled = blocks.flatMap(([holds, text]) => (text ? fence.around(text, { holds }) : []));
  return [introduce(fence.tag), ...filled].join('\n\n');
}
