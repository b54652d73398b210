import { Option } from 'commander';
import type { Builder } from './builder.ts';
import { tierOption } from './work-commands.ts';

export function addRulesCommands({ from, group }: Builder): void {
  const prompts = from(() => import('../commands/prompts.ts'));
  prompts.listing('prompts', 'list the prompts that wait');
  prompts
    .command('allow <id>', 'allow what a prompt asks')
    .option('--task', 'also allow its suggested pattern for the rest of its task')
    .addOption(
      new Option('--always', 'also allow its pattern, or else its exact command or host, in this project').conflicts(
        'task',
      ),
    )
    .option('--yes', 'do not ask whether to add what it shows');
  prompts.command('deny <id>', 'deny what a prompt asks').option('--reason <text>', 'what the seat is told');
  prompts.command('answer <id> <text...>', 'answer a question; give one text for each question of the prompt');

  const rules = group('rules', 'try and import the rules that allow and deny commands');
  rules
    .from(() => import('../commands/rules-test.ts'))
    .listing(
      'test <command...>',
      'say what would happen if a seat ran this, and which rule decides; put "--" before it',
    )
    .option('--cwd <folder>', "the seat's folder (default: here)")
    .addOption(tierOption("the seat's tier (default: the tier setting)"))
    .option('--read', 'in a read-only task');
  rules
    .from(() => import('../commands/rules-import.ts'))
    .listing('import', 'list your Claude Code and Codex allow rules, and on a terminal offer to take them over');
}
