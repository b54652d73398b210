// What `team status` prints, in the team's language.
import type { Board, Gate, TeamNode } from '../../../protocol/team.ts';
import { gateText, markWords, pathList, stateWord } from '../../../text/gate-text.ts';
import type { Language } from '../../../text/preamble.ts';
import { retell } from '../../../text/retold/retell.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { translator } from '../../../text/words.ts';
import { table } from '../../print/table.ts';
import { words } from './words.ts';

/** The supervisor writes its messages in English, so translate them for other languages. */
const inLanguage = (text: string, language: Language): string => (language === 'en' ? text : retell(text, language));

/** Later lines are indented, so that output from a hook or a seat cannot be mistaken for a line of the board. */
export function messageLines(name: string, text: string, language: Language): string {
  return `${`${name}: ${inLanguage(text, language)}`.split('\n').map(safeLine).join('\n  ')}\n`;
}

export function boardText(board: Board): string {
  const { cwd, fault, warnings = [], departments, nodes, nodes_total, gates, language = 'en' } = board;
  const say = words[language].board;
  const staff = departments.map(({ id, name, layer, mode, provider, model, node, waiting }) => [
    id,
    name,
    say.layers[layer],
    words[language].onboard.modes[mode],
    [provider, model].filter(Boolean).join(' '),
    node ?? '',
    String(waiting),
  ]);
  const gateOf = ({ node }: TeamNode): Gate | undefined => gates.find((gate) => gate.node === node);
  const rows = nodes.map((each) => {
    const { node, state, marks, turn, title } = each;
    const holder = turn ? `${turn.department} (${say.turns[turn.status]})` : gateOf(each) ? say.atGate : '';
    return [node, stateWord(state, language), markWords(marks, language, ','), holder, title];
  });
  return [
    `${say.title(safeLine(cwd))}\n${fault ? `${say.fault(safeLine(inLanguage(fault, language)))}\n` : ''}`,
    warnings.map((warning) => `! ${safeLine(warning)}\n`).join(''),
    staff.length > 0 && table([say.departmentHeadings, ...staff]),
    nodes.length > 0 ? table([say.nodeHeadings, ...rows]) : `${say.noNodes}\n`,
    nodes_total > nodes.length && `${say.leftOut(nodes_total - nodes.length)}\n`,
    // A node at a gate needs no note, because the gate's card says what it waits for. The exception is the design gate:
    // a feasibility study can run, and stop, while that gate is open.
    nodes.map((node) => ((gateOf(node)?.topic ?? 'design') === 'design' ? notesOn(node, language) : '')).join(''),
    ...gates.map(
      (gate) =>
        `${gateText(gate, language)}seatmux team approve ${gate.gate_id}\nseatmux team reject ${gate.gate_id} --reason ${say.text}\n`,
    ),
  ]
    .filter(Boolean)
    .join('\n');
}

function notesOn({ node, state, breach = [], cause, card }: TeamNode, language: Language): string {
  const t = translator(language);
  if (state === 'held') return `${safeLine(words[language].board.held(node, pathList(breach, t, 20)))}\n`;
  if (card && (state === 'postponed' || (state === 'dropped' && card.files))) {
    const files = card.files && t('Its changes: {paths}', { paths: pathList(card.files, t, 20, card.files_total) });
    return `${[card.result, files, card.next_step].flatMap((line) => (line ? safeLine(line) : [])).join('\n  ')}\n`;
  }
  return cause ? messageLines(node, cause, language) : '';
}
