// What several providers need to turn a request into a launch.
import { Refusal } from '../protocol/refusal.ts';
import type { SeatRequest } from './provider.ts';

/** The task only reads, or the model has no tools at all. */
export function cannotWrite({ access, restrictedTools }: SeatRequest): boolean {
  return access === 'read' || restrictedTools === true;
}

export function checkEffort(name: string, effort: string | undefined, efforts: string[]): void {
  if (effort === undefined || efforts.includes(effort)) return;
  throw new Refusal('invalid_argument', `${name} has no effort ${JSON.stringify(effort)}.`, {
    next: `Use one of: ${efforts.join(', ')}.`,
  });
}

/** Each value is joined to its flag, so that none can be read as a flag itself. */
export function joinedFlags(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));
}

/** For a screen with no known flag for permissions. It opens in the CLI's own mode, which cannot be kept to reading. */
export function plainResume(name: string, { resume, access }: SeatRequest & { resume: string }): string[] {
  if (access === 'write') return ['--resume', resume];
  throw new Refusal('unsupported', `${name}'s own screen cannot be kept read-only, as this seat is.`, {
    next: 'Send it a message instead.',
  });
}

/** A deny rule could be in the file, so no seat starts without it. */
export function unreadableSettings(path: string, cause: string): Refusal {
  return new Refusal('provider_failed', `The CLI's settings in ${path} could not be read: ${cause}.`, {
    next: 'Fix or remove that file.',
  });
}
