import type { TaskRecord } from '../../store/tasks.ts';
import type { LiveTask } from './live-task.ts';

/** Whether an absolute, normal path is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

export function sharedFolderWarnings(task: TaskRecord, live: Iterable<LiveTask>): string[] {
  if (task.access === 'read') return [];
  const other = [...live].find(
    ({ record }) =>
      record.status === 'running' &&
      record.machine === task.machine &&
      (isWithin(record.cwd, task.cwd) || isWithin(task.cwd, record.cwd)),
  );
  if (!other) return [];
  return [
    `Task ${other.record.id} is running in the same folder, and this one may write. Keep their files apart, or pass access: "read".`,
  ];
}
