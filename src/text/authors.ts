import type { Author } from '../protocol/task.ts';

export const authorNames: Record<Author, string> = { boss: 'the boss', user: 'the person', script: 'a script' };
