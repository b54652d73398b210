import type { PlannedRule } from '../../hosts/rules/import-plan.ts';
import { abridged } from '../../text/bytes.ts';
import { fromHome } from '../../text/paths.ts';
import { revealed } from '../../text/safe-text.ts';

const projectNote = "A project's files may have come with its repository, so read those rules with care.";
const userNote = "Rules in other projects' files were not read, and do not narrow rules.allow.";

/** What `rules import` found. What it would add comes last, next to the question. */
export function importText(files: string[], rules: PlannedRule[], userHome: string): string {
  if (files.length === 0) return 'No settings of Claude Code and no rules of Codex were found.\n';
  const from = (file: string): string => fromHome(file, userHome);
  const having = (wanted: PlannedRule['status']): PlannedRule[] => rules.filter(({ status }) => status === wanted);
  const added = having('new');
  const allowed = added.filter(({ list }) => list === 'allow');
  const lines = [
    `Read ${files.map(from).join(', ')}.`,
    ...sections(
      having('not_taken'),
      ({ file }) => `Not imported, from ${from(file)}:`,
      ({ pattern, rule, reason }) => `${pattern ?? abridged(rule, 200)}  (${reason})`,
    ),
    ...sections(
      having('present'),
      (rule) => `Already in ${keyOf(rule)}:`,
      ({ pattern = '' }) => pattern,
    ),
    ...sections(
      added,
      (rule) => `New in ${keyOf(rule)}, from ${from(rule.file)}:`,
      ({ pattern = '' }) => pattern,
    ),
    '',
    ...(added.length === 0 ? ['There is nothing to add.'] : []),
    ...(allowed.some(({ project }) => project === undefined) ? [userNote] : []),
    ...(allowed.some(({ project }) => project !== undefined) ? [projectNote] : []),
  ];
  return lines.map((line) => `${revealed(line).replaceAll('\n', '␊')}\n`).join('');
}

function keyOf({ project, list }: PlannedRule): string {
  return `${project === undefined ? '' : `projects.${project}.`}rules.${list}`;
}

function sections(
  rules: PlannedRule[],
  headingOf: (rule: PlannedRule) => string,
  lineOf: (rule: PlannedRule) => string,
): string[] {
  return [...new Set(rules.map(headingOf))].flatMap((heading) => [
    '',
    heading,
    ...rules.filter((rule) => headingOf(rule) === heading).map((rule) => `  ${lineOf(rule)}`),
  ]);
}
