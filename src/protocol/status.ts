import type { Status } from './task.ts';

export function hasEnded(status: Status): boolean {
  return status !== 'queued' && status !== 'running';
}
