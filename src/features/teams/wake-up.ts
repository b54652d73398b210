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

/** An assignment's short brief. The details are in the inbox, except for a blind review, which reads no inbox. */
export function wakeUp(
  node: NodeRecord,
  turn: Assignment,
  department: Department,
  isNew: boolean,
  folder: TeamFolder,
  t: Translate,
): string {
  const { inbox, reports } = department.paths;
  if (turn.purpose !== 'blind_review') {
    const phrase = turn.is_second
      ? 'New task: your report on {node} is incomplete. {inbox} says what is missing.'
      : 'New task: {node}. It is in {inbox}. When you are done or blocked, write your log and a report in {reports}, as {templates} shows.';
    return (
      greeting(department, isNew, t) + t(phrase, { node: node.node, inbox, reports, templates: folder.paths.templates })
    );
  }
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
    t(
      'Give each finding a line that begins with its grade, from P0 (worst) to P3 (a remark). Use those marks nowhere else.',
    ),
    ...(turn.status === 'manual'
      ? [
          t('Save them under Findings, in a report in {reports} whose related_task is {node}.', {
            reports,
            node: node.node,
          }),
        ]
      : []),
  ].join('\n\n');
}
