import { Argument, Option } from 'commander';
import type { Builder } from './builder.ts';

export function addTeamCommands({ group }: Builder): void {
  const { from } = group('team', "set up a project's departments, read their files, and pass their gates");
  from(() => import('../commands/team/init.ts'))
    .listing('init [dir]', 'set up a team; on a terminal and without flags, it asks what the project needs')
    .option('--profile <text>', 'what the project delivers')
    .option('--roles <ids>', 'its departments (default: lead,do,review)')
    .option('--session-mode <mode>', 'auto: seatmux opens the seats; manual: the person opens the windows')
    .addOption(new Option('--add-roles <ids>', 'add these departments to the team that is there').conflicts('roles'))
    .option('--allow-without-foundation', 'go on without docs/spec.md')
    .option('--create-minimal-foundation', 'also write docs/overview.md')
    .addOption(new Option('--lang <language>', 'of the files (default: the language setting)').choices(['en', 'zh']))
    .addHelpText(
      'after',
      '\nExit codes: 1 no such folder, 2 no foundation, 3 a team is there (or none, for --add-roles), 4 wrong roles, 5 no session mode.',
    );

  from(() => import('../commands/team/adopt.ts'))
    .listing('adopt [dir]', 'show and then make the changes that a folder made by agent-team needs')
    .option('--yes', 'make them without asking')
    .option('--dry-run', 'only show them')
    .addOption(new Option('--session-mode <mode>', "in place of the folder's own").choices(['auto', 'manual']));

  const reading = from(() => import('../commands/team/reading.ts'));
  reading
    .listing('onboard', 'say who a department is, what it reads first, and what waits for it')
    .requiredOption('--dept <department>', 'its id or name');
  reading
    .listing('find', 'list reports, conclusions and decisions by their front matter')
    .option('--type <type>', 'such as audit_report')
    .option('--department <department>', 'its id or name')
    .option('--target <text>', 'a part of the target')
    .option('--status <status>', 'such as blocked')
    .option('--tag <tag>', 'one of the tags');
  reading.listing('meta <path>', "print a file's front matter");

  const requests = from(() => import('../commands/team/requests.ts'));
  requests.listing('status [dir]', 'show the departments, the nodes, and the card of each gate');
  requests
    .listing('approve [id]', "pass a gate, by its id or its node's name; without one, the only open gate")
    .option('--alone', "commit a released node's files, and leave out the changes that belong to no node");
  requests.listing('reject [id]', 'turn a gate down').option('--reason <text>', 'what should change');

  requests.listing('drop <node>', 'give a node up; its changes stay, uncommitted').option('--reason <text>', 'why');
  requests.listing('postpone <node>', 'put a node off, with its gate and its tasks').option('--reason <text>', 'why');
  requests.listing('resume <node>', 'take a postponed node up again where it stood');
  requests.listing('discard <node>', "move a dropped node's changes to a git stash");

  requests
    .listing('unmark <node>', 'take a mark off a node')
    .addArgument(new Argument('<mark>').choices(['interface', 'runnable', 'high_risk', 'security', 'cost']));
  requests
    .listing('retire <department>', 'retire a department, and keep its history')
    .option('--into <department>', 'who takes its open work (default: the lead)');
  requests.listing('merge <department> <into>', "give a department's work, job and write limits to another");
  requests
    .listing('replace <department>', 'give a department a new seat, which starts from the handoff file')
    .option('--provider <provider>', 'on this provider')
    .option('--model <name>', 'with this model');
}
