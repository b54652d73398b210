// Lays out a node's card. Only the room's labels start in the first column, so a department's text cannot pass for a
// label.
import type { NodeState } from '../../protocol/team.ts';
import type { Palette, Tone } from '../../render/palette.ts';
import { piecesOf, readable, wrapExactly, wrapProse } from '../../render/rows.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { fileLines } from '../../text/gate-text.ts';
import { revealed } from '../../text/safe-text.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Item } from './place.ts';
import { markWord, nextStepOf } from './wording.ts';

/** Text with the tone `code` or `link` is shown verbatim. A part with no text is left out. */
export type Part = [label: Phrase, text: string | undefined, tone?: Tone];

/** In these states the card describes the state itself. In others, it is labelled as the last result. */
const withOwnCard: NodeState[] = ['held', 'test_failed', 'postponed', 'dropped'];

const listed = (items: string[] = []): string => items.map((item) => `- ${item}`).join('\n');

export function partsOf({ node, gate }: Item): Part[] {
  const card = gate?.card ?? node?.card;
  const { experience, failure } = card ?? {};
  const marks = (gate ?? node)?.marks.map(markWord).join(' · ');
  // The card of a report in doubt already says why its node is blocked, so omit the node's cause.
  const cause = gate?.topic === 'doubt' ? undefined : node?.cause;
  const files: Part = ['Files', card && fileLines(card, t), 'code'];
  const first: Part[] = [
    ['Marks', node && (marks || t('none')), marks ? 'accent' : 'quiet'],
    [gate || (node && withOwnCard.includes(node.state)) ? 'Result' : 'Last result', card?.result],
    ['Files', node?.state === 'held' && !gate ? fileLines({ files: node.breach }, t) : undefined, 'code'],
    ['Write limits', card?.team?.limits],
    ['Gates', card?.team?.gates],
    ['Impact', failure?.impact],
    ['Cause', cause ?? failure?.cause, cause ? 'attention' : 'plain'],
    ['Trade-off', failure?.trade_off],
    ['Preview', card?.preview, 'link'],
    ['Entry point', experience?.entry_point],
    ['Command', experience?.start_command, 'code'],
  ];
  if (gate)
    return [
      ...first,
      ['Watch', listed(experience?.watch)],
      ['Try', listed(experience?.try)],
      ['To judge', gate.card.judge, 'strong'],
      ['Advice', gate.card.advice],
      ['Risk', gate.card.risk, 'attention'],
      ['Next step', gate.card.next_step],
      files,
    ];
  // With no open gate, leave out what the card asked the person to watch, try and judge.
  return [
    ...first,
    ['Advice', failure && card?.advice],
    ['Risk', node?.state === 'released' && node.cause ? undefined : card?.risk, 'attention'],
    ['Next step', node && nextStepOf(node), 'strong'],
    ['Commit', node?.state === 'released' ? (node.commit?.slice(0, 12) ?? t('none')) : undefined],
    files,
    ['Exit', node?.acceptance_exit],
    ['Failure paths', listed(node?.failure_paths)],
  ];
}

/** One item to a line, so that only what is in view is wrapped. Nothing is dropped. */
export function partsContent(parts: Part[], columns: number, palette: Palette): Scrollable {
  const lines = parts.flatMap(([label, text, tone = 'plain']) =>
    (text ? text.split('\n') : [])
      .flatMap(piecesOf)
      .map((piece, index) => ({ label: index === 0 ? t(label) : '', piece, tone })),
  );
  const indent = lines.reduce((most, { label }) => Math.max(most, widthOf(label)), 0) + 2;
  return {
    first: 0,
    end: lines.length,
    rowsOf(item) {
      const { label, piece, tone } = lines[item]!;
      const rows =
        tone === 'code' || tone === 'link'
          ? wrapExactly(revealed(piece), columns - indent)
          : wrapProse(readable(revealed(piece)), columns - indent);
      return rows.map((row, index) => palette.quiet(fitToWidth(index === 0 ? label : '', indent)) + palette[tone](row));
    },
  };
}
