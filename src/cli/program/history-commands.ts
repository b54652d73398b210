import { parseLimit, type Builder } from './builder.ts';

export function addHistoryCommands({ from }: Builder): void {
  const tasks = from(() => import('../commands/tasks.ts'));
  tasks.listing('ls', 'list recent tasks and meetings').option('--limit <count>', 'how many to list', parseLimit, 20);
  from(() => import('../commands/search.ts'))
    .listing('search <text...>', 'find the tasks and meetings that contain all the given words and "quoted phrases"')
    .option('--limit <count>', 'how many to list', parseLimit, 20);
  from(() => import('../commands/sessions.ts'))
    .listing('sessions [provider]', 'list the threads (conversations) that agent CLIs had in a folder outside seatmux')
    .option('--cwd <folder>', 'the folder to look in (default: the current folder)')
    .option('--limit <count>', 'how many to list', parseLimit, 20);
  tasks.listing('show <id>', 'show a task with its transcript, or a meeting with its record');
  tasks
    .listing('export <id>', "print a task, or a meeting's minutes, as Markdown")
    .option('--private', "include a meeting's private instructions and withheld answers");
}
