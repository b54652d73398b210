// The tabs of a seat's big pane, beside its thread.
import type { TaskDetails } from '../../protocol/history.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { Palette } from '../../render/palette.ts';
import { label, longestPiece, readable, wrapExactly, wrapParagraph } from '../../render/rows.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { taskLook, workerOf, type Look } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { partNameOf } from '../../text/pipeline-text.ts';
import { t, type Phrase } from '../../text/words.ts';
import { diffContent } from '../review/diff-content.ts';
import type { Room } from '../room.ts';
import { durationOf, thousands } from './pane-frame.ts';
import { tableRows } from './pipeline-rows.ts';
import { hasChanges, linesOf, type Seat } from './seat.ts';

export type TabName = 'thread' | 'diff' | 'check' | 'usage';

interface Tab {
  name: TabName;
  title: Phrase;
  badge?: Omit<Look, 'glyph'>;
}

type Content = Scrollable | string[];

/** The task with the latest check of its work. */
const checkedOf = ({ landing, task }: Seat): TaskCard | undefined => [landing, task].find((each) => each?.check);

export function tabsOf(seat: Seat): Tab[] {
  const lines = linesOf(seat);
  const check = checkedOf(seat)?.check;
  const tabs: (Tab | false | undefined)[] = [
    { name: 'thread', title: 'Thread' },
    hasChanges(seat) && { name: 'diff', title: 'Diff', badge: lines ? { word: lines, tone: 'quiet' } : undefined },
    check && {
      name: 'check',
      title: 'Check',
      badge: check.exit_code ? { word: '✗', tone: 'bad' } : { word: '✓', tone: 'good' },
    },
    { name: 'usage', title: 'Usage' },
  ];
  return tabs.filter((tab) => !!tab);
}

/** The content of the open tab. It is fetched once, and again when the seat's task, work or landing changes. */
export class TabContents {
  private loaded?: { key: string; layOut?: (columns: number) => Content; laid?: { columns: number; content: Content } };

  constructor(private readonly room: Room) {}

  of(tab: Exclude<TabName, 'thread'>, seat: Seat, columns: number): Content {
    const { palette } = this.room;
    if (tab === 'usage') return this.usageRows(seat, columns);
    const { task, shown, landing } = seat;
    const key = JSON.stringify([tab, shown.invocation_id, shown.status, task.work, landing?.invocation_id]);
    if (this.loaded?.key !== key) {
      const loading: typeof this.loaded = (this.loaded = { key });
      void (tab === 'diff' ? this.diffOf(seat) : this.checkOf(seat))
        .catch(
          (error: unknown) => (width: number) => wrapParagraph(`△ ${troubleOf(error)}`, width).map(palette.attention),
        )
        .then((layOut) => {
          loading.layOut = layOut;
          this.room.changed();
        });
    }
    const { loaded } = this;
    if (!loaded.layOut) return [palette.quiet(t('reading…'))];
    if (loaded.laid?.columns !== columns) loaded.laid = { columns, content: loaded.layOut(columns) };
    return loaded.laid.content;
  }

  clear(): void {
    this.loaded = undefined;
  }

  private async diffOf({ task }: Seat): Promise<(columns: number) => Content> {
    const { link, palette } = this.room;
    const { diff, warnings } = await link.request('review', { invocation_id: task.invocation_id });
    return (columns) => {
      const notes = warnings.flatMap((text) => wrapParagraph(`△ ${text}`, columns).map(palette.attention));
      if (!diff) return [...notes, palette.quiet(t('No changes to show.'))];
      const content = diffContent(diff, columns, palette);
      return { ...content, rowsOf: (item) => [...(item === content.first ? notes : []), ...content.rowsOf(item)] };
    };
  }

  private async checkOf(seat: Seat): Promise<(columns: number) => Content> {
    const { link, palette } = this.room;
    const { invocation } = (await link.request('show', { id: checkedOf(seat)!.invocation_id })) as TaskDetails;
    return (columns) => (invocation.check ? checkRows(invocation.check, columns, palette) : []);
  }

  /** A row for each task of the thread or of the pipeline. A figure that the CLI did not report is a dash. */
  private usageRows({ task, shown }: Seat, columns: number): string[] {
    const { state, palette } = this.room;
    const thread = [...(shown.earlier ?? []), shown.invocation_id].flatMap((id) => state.tasks.get(id) ?? []);
    const tasks = [...new Set([...thread, ...state.lineup.partsOf(task)])].filter(
      (each) => !each.pipeline && !each.landing,
    );
    tasks.sort((one, other) => one.created_at - other.created_at);
    const rows = tasks.map((each, index) => {
      const { usage } = each;
      const name = `${taskLook(each).glyph} ${index + 1} ${[partNameOf(each), each.model ?? workerOf(each)].filter(Boolean).join(' ')}`;
      const tokens = usage ? [thousands(usage.input_tokens), thousands(usage.output_tokens)] : ['–', '–'];
      return [name, usage?.cost_usd === undefined ? '–' : dollars(usage.cost_usd), ...tokens, durationOf(each)];
    });
    const [heading = '', ...rest] = tableRows([['', t('cost'), t('in'), t('out'), t('time')], ...rows], columns);
    return [palette.quiet(heading), ...rest];
  }
}

function checkRows(
  check: NonNullable<TaskDetails['invocation']['check']>,
  columns: number,
  palette: Palette,
): string[] {
  const { command, exit_code: code, output } = check;
  const verdict = code ? palette.bad(`✗ ${t('exit {code}', { code })}`) : palette.good(`✓ ${t('passed')}`);
  const lines = output.trimEnd().split('\n');
  return [
    palette.strong(label(`$ ${command}`, columns)),
    verdict,
    ...lines.flatMap((line) =>
      wrapExactly(readable(line.slice(0, longestPiece)), columns - 2).map((row) => `  ${row}`),
    ),
  ];
}
