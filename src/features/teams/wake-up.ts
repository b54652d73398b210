// The short briefs that wake a department.
import { newFence } from '../../core/tasks/brief.ts';
import type { Assignment, NodeRecord } from '../../store/teams.ts';
import type { Translate } from '../../text/words.ts';
import type { Department, TeamFolder } from './files/team-folder.ts';

export function greeting({ name, paths }: Department, isNew: boolean, t: Translate): string {
  return isNew
    ? `${t('You are the department {name} of this project. First read {path}.', { name, path: paths.onboarding })} `
    : '';
}

/** The task's details are in the inbox. This line adds only the front matter fields that the report must have. */
export function taskLine(
  node: string,
  { purpose, is_second }: Pick<Assignment, 'purpose' | 'is_second'>,
  { paths: { inbox, reports } }: Department,
  folder: TeamFolder,
  t: Translate,
): string {
  const task = is_second
    ? 'New task: correct your report on {node}. The questions are at the end of {inbox}.'
    : 'New task: {node}. It is in {inbox}. When you are done or blocked, write a report in {reports}, as {templates} shows.';
  const fields = [
    `\`related_task: ${node}\``,
    t('`status: done` if nothing is left to do, or else `status: blocked`'),
    ...(purpose === 'audit' ? [t('`verdict: pass` or `verdict: fail`')] : []),
    t('`decision: none` or else what the person must decide'),
  ];
  return [
    t(task, { node, inbox, reports, templates: folder.paths.templates }),
    t('Its front matter has {fields}. seatmux writes your log.', { fields: fields.join('; ') }),
  ].join(' ');
}

/** An assignment's brief. A blind review reads no inbox, so its brief has the whole task. */
export function wakeUp(
  node: NodeRecord,
  turn: Assignment,
  department: Department,
  isNew: boolean,
  folder: TeamFolder,
  t: Translate,
): string {
  if (turn.purpose !== 'blind_review')
    return greeting(department, isNew, t) + taskLine(node.node, turn, department, folder, t);
  const { reports } = department.paths;
  const facts = {
    task: node.brief,
    exit: node.acceptance_exit,
    'failure paths': node.failure_paths.join('\n'),
    files: node.files.slice(0, 200).join('\n'),
  };
  const fence = newFence('node');
  return [
    t(
      'New task: a blind review of {node}. Judge the work from the project itself, and read no report or log of the team.',
      { node: node.node },
    ),
    ...Object.entries(facts).map(([part, text]) => fence.around(text, { part })),
    ...(turn.doubts
      ? [
          t('Your last answer was unclear. Give it again, whole, and settle this:'),
          fence.around(turn.doubts.join('\n'), { part: 'questions' }),
        ]
      : []),
    t(
      'Give each finding a line that begins with its grade, from P0 (worst) to P3 (a remark). A P0, P1 or P2 fails the work. End with the line `Verdict: pass` or `Verdict: fail`.',
    ),
    ...(turn.status === 'manual'
      ? [
          t('Save that as a report in {reports} whose related_task is {node}.', {
            reports,
            node: node.node,
          }),
        ]
      : []),
  ].join('\n\n');
}
