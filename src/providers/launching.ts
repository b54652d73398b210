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

/** Writes each flag as `--flag=value`, so that no value can be parsed as a flag. */
export function joinedFlags(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag}=${value}`));
}

/** For a screen with no known permission flag. It opens in the CLI's own mode, which cannot be made read-only. */
export function plainResume(name: string, { resume, access }: SeatRequest & { resume: string }): string[] {
  if (access === 'write') return ['--resume', resume];
  throw new Refusal('unsupported', `${name}'s own screen has no read-only mode, and this seat is read-only.`, {
    next: 'Send it a message instead.',
  });
}

/** A settings file could hold a deny rule, so no seat starts if the file cannot be read. */
export function unreadableSettings(path: string, cause: string): Refusal {
  return new Refusal('provider_failed', `The CLI's settings in ${path} could not be read: ${cause}.`, {
    next: 'Fix or remove that file.',
  });
}
