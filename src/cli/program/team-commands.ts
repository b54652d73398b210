import { Argument, Option } from 'commander';
import type { Builder } from './builder.ts';

export function addTeamCommands({ group }: Builder): void {
  const { from } = group(
    'team',
    "set up a project's team of departments, read its files, and approve or reject its gates",
  );
  from(() => import('../commands/team/init.ts'))
    .listing('init [dir]', 'set up a team; in a terminal and without flags, this asks you what the project needs')
    .option('--profile <text>', 'what the project delivers')
    .option('--roles <ids>', "the team's departments (default: lead,do,review)")
    .option('--session-mode <mode>', 'auto: seatmux opens the seats; manual: you open a window for each department')
    .addOption(new Option('--add-roles <ids>', 'add these departments to the existing team').conflicts('roles'))
    .option('--allow-without-foundation', 'set up the team even if docs/spec.md is missing')
    .option('--create-minimal-foundation', 'also write docs/overview.md')
    .addOption(
      new Option('--lang <language>', "the language of the team's files (default: the language setting)").choices([
        'en',
        'zh',
      ]),
    )
    .addHelpText(
      'after',
      '\nExit codes: 1 no such folder, 2 project docs missing, 3 a team already exists (or none does, for --add-roles), 4 invalid roles, 5 no session mode.',
    );

  from(() => import('../commands/team/adopt.ts'))
    .listing('adopt [dir]', 'convert a team folder that agent-team made; shows the changes first')
    .option('--yes', 'make the changes without asking')
    .option('--dry-run', 'only show the changes')
    .addOption(
      new Option('--session-mode <mode>', 'use this mode instead of the one that the folder states').choices([
        'auto',
        'manual',
      ]),
    );

  const reading = from(() => import('../commands/team/reading.ts'));
  reading
    .listing('onboard', 'show the job of a department, the files that it should read first, and its inbox')
    .requiredOption('--dept <department>', "the department's id or name");
  reading
    .listing('find', 'list reports, conclusions and decisions by their front matter')
    .option('--type <type>', 'only files of this type, such as audit_report')
    .option('--department <department>', "the department's id or name")
    .option('--target <text>', 'only files whose target contains this text')
    .option('--status <status>', 'only files with this status, such as blocked')
    .option('--tag <tag>', 'only files with this tag');
  reading.listing('meta <path>', "print a file's front matter");

  const requests = from(() => import('../commands/team/requests.ts'));
  requests.listing('status [dir]', 'show the departments, the nodes, and the card of each gate');
  requests
    .listing('approve [id]', "approve a gate, by its id or its node's name; the default is the only open gate")
    .option('--alone', "for a release: commit only the node's files, and leave out changes that belong to no node");
  requests.listing('reject [id]', 'reject a gate').option('--reason <text>', 'what should change');

  requests
    .listing('drop <node>', 'abandon a node; its changes stay in the checkout, uncommitted')
    .option('--reason <text>', 'why the node is dropped');
  requests
    .listing('postpone <node>', 'postpone a node, with its gate and its tasks')
    .option('--reason <text>', 'why the node is postponed');
  requests.listing('resume <node>', 'resume a postponed node from its earlier state');
  requests.listing('discard <node>', "move a dropped node's changes to a git stash");

  requests
    .listing('unmark <node>', 'remove a mark from a node')
    .addArgument(new Argument('<mark>').choices(['interface', 'runnable', 'high_risk', 'security', 'cost']));
  requests
    .listing('retire <department>', 'retire a department, and keep its history')
    .option('--into <department>', 'the department that takes over its open work (default: the lead)');
  requests.listing('merge <department> <into>', "give a department's work, job and write limits to another");
  requests
    .listing('replace <department>', 'give a department a new seat, which starts from the handoff file')
    .option('--provider <provider>', 'the provider of the new seat')
    .option('--model <name>', 'the model of the new seat');
}
