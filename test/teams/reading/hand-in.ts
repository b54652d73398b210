import { Change } from '../../../src/features/teams/change.ts';
import { readReport } from '../../../src/features/teams/hand-in.ts';
import { newNode } from '../../../src/features/teams/nodes.ts';
import { scratchTeam } from '../files/scratch-team.ts';

const departments = { work: 'dev', design: 'design', audit: 'test', blind_review: 'test' };

/**
 * Creates a team whose node `name` has the files that the reports mention. Returns a function that hands in a report,
 * and resolves with the outcome.
 */
export async function reportsOn(name) {
  const { root, team, write } = await scratchTeam();
  const made = [`src/${name}.js`, 'src/orders.js', 'src/mail.js', 'src/store.js', `test/${name}.test.js`, 'README.md'];
  for (const path of [...made, `design/${name}.html`, `design/${name}.png`, 'design/notes.md']) write(path, 'x');

  return async ({ kind, marks = [], text }) => {
    const department = departments[kind];
    const { paths } = await team.department(department);
    write(`${paths.reports}/report.md`, kind === 'blind_review' ? `---\nrelated_task: ${name}\n---\n\n${text}` : text);
    for (const id of ['lead', department]) write((await team.department(id)).paths.inbox, '');
    const node = {
      ...newNode({ node: name, title: name, brief: name, marks, acceptance_exit: 'x', failure_paths: ['a', 'b'] }),
      state: department === 'test' ? 'ready_for_test' : 'in_progress',
      files: [...made, `src/old-${name}.js`],
      look_confirmed: marks.includes('interface') && kind !== 'design',
      blind_review: 'done',
    };
    const change = new Change({ record: { root, clean_audits: 0 }, nodes: new Map() });
    const turn = { department, purpose: kind, status: 'working', digests: [], baseline: { files: [] } };
    await readReport(change, change.put(node), turn);

    if (node.turn?.is_second) return 'sent_back';
    if (node.state === 'blocked') return 'blocked';
    if (node.state === 'test_failed') return node.gate ? 'fails_with_trade_off' : 'fails';
    return node.gate?.card.judge?.includes('yours to decide') ? 'asks_person' : 'goes_on';
  };
}
