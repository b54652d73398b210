import type { Hit } from '../../protocol/history-requests.ts';
import type { Decision } from '../../protocol/prompt.ts';
import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import type { Invocation, Usage } from '../../protocol/task.ts';
import type { Palette } from '../../render/palette.ts';
import { label, longestPiece, wrapProse } from '../../render/rows.ts';
import { decisionLook, dollars } from '../../render/wording.ts';
import { shortDuration } from '../../text/duration.ts';
import { pathOn } from '../../text/on-machine.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';

type Fact = [name: Phrase, values: (string | false | undefined)[]];
type Decided = Pick<Decision, 'decision' | 'by'>;

interface Known {
  decisions?: Decided[];
  usage?: Usage;
  invocation?: Invocation;
}

const names: Phrase[] = [
  'Seat',
  'Members',
  'When',
  'Usage',
  'Decisions',
  'Folder',
  'Changed',
  'Check',
  'Error',
  'Left out',
  'Warnings',
];

/** What the card tells is there at once, and the rest when it is known. */
export function factRows(hit: Hit, known: Known, columns: number, palette: Palette): string[] {
  const facts = 'group_id' in hit ? ofMeeting(hit, known) : ofTask(hit, known);
  const nameColumns = Math.max(...names.map((name) => widthOf(t(name)))) + 2;
  return facts.flatMap(([name, values]) => {
    const text = label(values.filter(Boolean).join(' · '), longestPiece);
    const rows = text ? wrapProse(text, columns - nameColumns) : [];
    return rows.map((row, index) => palette.quiet(fitToWidth(index === 0 ? t(name) : '', nameColumns)) + row);
  });
}

function ofTask(task: TaskCard, { invocation, decisions = [] }: Known): Fact[] {
  const { started_at, ended_at } = task;
  const check = invocation?.check;
  const took = !!started_at && !!ended_at && t('took {time}', { time: shortDuration(ended_at - started_at) });
  return [
    ['Seat', [task.provider, task.role, task.model, task.access === 'read' ? 'read' : task.tier]],
    ['When', [timeOf(task.created_at), took, ownerOf(task)]],
    ['Usage', usageOf(task.usage)],
    ['Decisions', tally(decisions)],
    ['Folder', [pathOn(task.cwd, task), task.worktree?.branch]],
    ['Changed', [invocation?.files_changed?.join(', ')]],
    ['Check', [check?.command, check && t('exit {code}', { code: check.exit_code })]],
    ['Error', [task.error?.message]],
    ['Left out', [invocation?.completion?.not_covered]],
    ['Warnings', invocation?.warnings ?? []],
  ];
}

function ofMeeting(meeting: MeetingCard, { usage, decisions = [] }: Known): Fact[] {
  const rounds = t('{count} round|{count} rounds', { count: meeting.last_round?.round ?? 0 });
  return [
    ['Members', [meeting.members.join(', ')]],
    ['When', [timeOf(meeting.created_at), rounds, ownerOf(meeting)]],
    ['Usage', usageOf(usage)],
    ['Decisions', tally(decisions)],
  ];
}

function ownerOf({ workspace: { host } }: Hit): string {
  return host === undefined ? t('yours') : t('boss: {host}', { host });
}

/** Local time, in a form that reads the same in every language. */
function timeOf(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

function usageOf(usage?: Usage): string[] {
  if (!usage) return [];
  const [input = '', output = ''] = [usage.input_tokens, usage.output_tokens].map((count) =>
    count.toLocaleString('en'),
  );
  return [t('{input} tokens in, {output} out', { input, output }), usage.cost_usd ? dollars(usage.cost_usd) : ''];
}

function tally(decisions: Decided[]): string[] {
  const words = decisions.map((decision) => decisionLook(decision).word);
  return [...new Set(words)].map((word) => `${word} ×${words.filter((each) => each === word).length}`);
}
