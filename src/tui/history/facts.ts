import type { Hit } from '../../protocol/history.ts';
import type { Decision } from '../../protocol/prompt.ts';
import type { Invocation, Usage } from '../../protocol/task.ts';
import type { Cost } from '../../protocol/timeline.ts';
import { costWords } from '../../render/meeting-wording.ts';
import type { Palette } from '../../render/palette.ts';
import { label, longestPiece, wrapProse } from '../../render/rows.ts';
import { candidateLine, decisionLook, ownerOf } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { shortDuration } from '../../text/duration.ts';
import { pathOn } from '../../text/on-machine.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';

type Fact = [name: Phrase, values: (string | false | undefined)[]];
type Decided = Pick<Decision, 'decision' | 'by'>;

interface Known {
  decisions?: Decided[];
  usage?: Usage;
  /** A meeting's cost. Unlike `usage`, it says whether every turn reported a cost. */
  cost?: Cost;
  invocation?: Invocation;
}

/** The table of facts. Those in `hit` show at once, and the rest appear when `known` has been loaded. */
export function factRows(hit: Hit, known: Known, columns: number, palette: Palette): string[] {
  const facts = factsOf(hit, known);
  const nameColumns = Math.max(...facts.map(([name]) => widthOf(t(name)))) + 2;
  return facts.flatMap(([name, values]) => {
    const text = label(values.filter(Boolean).join(' · '), longestPiece);
    const rows = text ? wrapProse(text, columns - nameColumns) : [];
    return rows.map((row, index) => palette.quiet(fitToWidth(index === 0 ? t(name) : '', nameColumns)) + row);
  });
}

/**
 * Lists every fact, with no value where it does not apply, so that the name column is equally wide for a task and a
 * meeting.
 */
function factsOf(hit: Hit, { invocation, usage, cost, decisions = [] }: Known): Fact[] {
  const task = 'group_id' in hit ? undefined : hit;
  const check = invocation?.check;
  const { attempts_used = 1, landed, candidates = [] } = task?.pipeline ?? {};
  return [
    ['Seat', task ? [task.provider, task.role, task.model, task.access === 'read' ? t('read-only') : task.tier] : []],
    ['Members', 'group_id' in hit ? [hit.members.join(', ')] : []],
    ['When', [timeOf(hit.created_at), lengthOf(hit), ownerOf(hit.workspace.host)]],
    [
      'Usage',
      task
        ? [tokensOf(task.usage), !!task.usage?.cost_usd && dollars(task.usage.cost_usd)]
        : [tokensOf(usage), cost && costWords(cost)],
    ],
    ['Decisions', tally(decisions)],
    ['Folder', task ? [pathOn(task.cwd, task), task.worktree?.branch] : []],
    ['Changed', [invocation?.files_changed?.join(', ')]],
    ['Check', [check?.command, check && t('exit {code}', { code: check.exit_code })]],
    ['Findings', [task?.review?.findings]],
    ['Attempts', [attempts_used > 1 && String(attempts_used)]],
    ['Landed', [landed?.branch, landed?.commit.slice(0, 7)]],
    ['Conflicts', [invocation?.conflicts?.join(', ')]],
    ['Best of', [candidates.map(candidateLine).join('; ')]],
    ['Error', [task?.error?.message]],
    ['Left out', [invocation?.completion?.not_covered]],
    ['Warnings', invocation?.warnings ?? []],
  ];
}

function lengthOf(hit: Hit): string | false {
  if ('group_id' in hit) return t('{count} round|{count} rounds', { count: hit.last_round?.round ?? 0 });
  const { started_at, ended_at } = hit;
  return !!started_at && !!ended_at && t('took {time}', { time: shortDuration(ended_at - started_at) });
}

/** Local time, in a form that reads the same in every language. */
function timeOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

function tokensOf(usage?: Usage): string | undefined {
  if (!usage) return undefined;
  const [input = '', output = ''] = [usage.input_tokens, usage.output_tokens].map((count) =>
    count.toLocaleString('en'),
  );
  return t('{input} tokens in, {output} out', { input, output });
}

function tally(decisions: Decided[]): string[] {
  const words = decisions.map((decision) => decisionLook(decision).word);
  return [...new Set(words)].map((word) => `${word} ×${words.filter((each) => each === word).length}`);
}
