import { parseLimit, type Builder } from './builder.ts';

export function addHistoryCommands({ listing, load }: Builder): void {
  listing('ls', 'list recent tasks and meetings')
    .option('--limit <count>', 'how many', parseLimit, 20)
    .action(load(async () => (await import('../commands/tasks.ts')).ls));
  listing('search <text...>', 'find the tasks and meetings that hold every word, or a "quoted phrase"')
    .option('--limit <count>', 'how many', parseLimit, 20)
    .action(load(async () => (await import('../commands/search.ts')).search));
  listing('show <id>', 'show a task with its transcript, or a meeting with its record').action(
    load(async () => (await import('../commands/tasks.ts')).show),
  );
  listing('export <id>', "print a task, or a meeting's minutes, as Markdown")
    .option('--private', 'with the instructions and answers that were kept from the members')
    .action(load(async () => (await import('../commands/export.ts')).exportRecord));
}
