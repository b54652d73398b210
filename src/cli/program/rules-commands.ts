import { Option } from 'commander';
import type { Builder } from './builder.ts';
import { tierOption } from './work-commands.ts';

export function addRulesCommands({ from, group }: Builder): void {
  const prompts = from(() => import('../commands/prompts.ts'));
  prompts.listing('prompts', 'list the permission requests and questions (prompts) that wait for an answer');
  prompts
    .command('allow <id>', 'allow a permission request')
    .option('--task', 'also allow commands that match the suggested pattern, until the task ends')
    .addOption(
      new Option(
        '--always',
        'also allow the suggested pattern in this project from now on; with no pattern, the exact command or network host',
      ).conflicts('task'),
    )
    .option('--yes', 'with --task or --always: do not ask for confirmation');
  prompts
    .command('deny <id>', 'deny a permission request, or decline a question')
    .option('--reason <text>', 'the reason to give the seat');
  prompts.command('answer <id> <text...>', 'answer a question; give one text for each question of the prompt');

  const rules = group('rules', 'test and import the rules that allow and deny commands');
  rules
    .from(() => import('../commands/rules-test.ts'))
    .listing(
      'test <command...>',
      'show what would happen if a seat ran this command, and which rule decides; put "--" before the command',
    )
    .option('--cwd <folder>', "the seat's folder (default: the current folder)")
    .addOption(tierOption("the seat's tier (default: the tier setting)"))
    .option('--read', 'test the command as part of a read-only task');
  rules
    .from(() => import('../commands/rules-import.ts'))
    .listing('import', 'list your Claude Code and Codex allow rules; in a terminal, offer to add them to the settings');
}
