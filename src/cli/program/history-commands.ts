import { parseLimit, type Builder } from './builder.ts';

export function addHistoryCommands({ from }: Builder): void {
  const tasks = from(() => import('../commands/tasks.ts'));
  tasks.listing('ls', 'list recent tasks and meetings').option('--limit <count>', 'how many', parseLimit, 20);
  from(() => import('../commands/search.ts'))
    .listing('search <text...>', 'find the tasks and meetings that hold every word, or a "quoted phrase"')
    .option('--limit <count>', 'how many', parseLimit, 20);
  from(() => import('../commands/sessions.ts'))
    .listing('sessions [provider]', "list a folder's threads that began outside seatmux")
    .option('--cwd <folder>', 'the folder (default: here)')
    .option('--limit <count>', 'how many', parseLimit, 20);
  tasks.listing('show <id>', 'show a task with its transcript, or a meeting with its record');
  tasks
    .listing('export <id>', "print a task, or a meeting's minutes, as Markdown")
    .option('--private', 'with the instructions and answers that were kept from the members');
}
