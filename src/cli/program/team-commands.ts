import { Argument, Option, type Command } from 'commander';
import type { Builder } from './builder.ts';

export function addTeamCommands({ command, load }: Builder): void {
  const team = command('team', "set up a project's departments, read their files, and pass their gates");
  const listing = (usage: string, description: string): Command =>
    team.command(usage).description(description).option('--json', 'print JSON');

  listing('init [dir]', 'set up a team; on a terminal and without flags, it asks what the project needs')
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
    )
    .action(load(async () => (await import('../commands/team/init.ts')).init));

  const reading = (name: 'onboard' | 'find' | 'meta', usage: string, description: string): Command =>
    listing(usage, description).action(load(async () => (await import('../commands/team/reading.ts'))[name]));
  reading('onboard', 'onboard', 'say who a department is, what it reads first, and what waits for it').requiredOption(
    '--dept <department>',
    'its id or name',
  );
  reading('find', 'find', 'list reports, conclusions and decisions by their front matter')
    .option('--type <type>', 'such as audit_report')
    .option('--department <department>', 'its id or name')
    .option('--target <text>', 'a part of the target')
    .option('--status <status>', 'such as blocked')
    .option('--tag <tag>', 'one of the tags');
  reading('meta', 'meta <path>', "print a file's front matter");

  const deciding = (name: 'status' | 'approve' | 'reject', usage: string, description: string): Command =>
    listing(usage, description).action(load(async () => (await import('../commands/team/gates.ts'))[name]));
  deciding('status', 'status [dir]', 'show the departments, the nodes, and the card of each gate');
  deciding('approve', 'approve [id]', "pass a gate, by its id or its node's name; without one, the only open gate");
  deciding('reject', 'reject [id]', 'turn a gate down').option('--reason <text>', 'what should change');

  const changing = (name: 'unmark' | 'retire' | 'merge' | 'replace', usage: string, description: string): Command =>
    listing(usage, description).action(load(async () => (await import('../commands/team/changes.ts'))[name]));
  changing('unmark', 'unmark <node>', 'take a mark off a node').addArgument(
    new Argument('<mark>').choices(['interface', 'runnable', 'high_risk', 'security', 'cost']),
  );
  changing('retire', 'retire <department>', 'retire a department, and keep its history').option(
    '--into <department>',
    'who takes its open work (default: the lead)',
  );
  changing('merge', 'merge <department> <into>', "give a department's work, job and write limits to another");
  changing('replace', 'replace <department>', 'give a department a new seat, which starts from the handoff file')
    .option('--provider <provider>', 'on this provider')
    .option('--model <name>', 'with this model');
}
