import { Refusal } from '../../protocol/refusal.ts';

export function unreachable(machine: string, cause: string): Refusal {
  return new Refusal('machine_unreachable', `The machine ${machine} cannot be reached: ${cause}`, {
    next: `Check that it is up, and that machines.${machine}.via works by hand. \`seatmux doctor\` tries it.`,
  });
}

/** A link that was open has broken. */
export class LinkLost extends Refusal {
  constructor(machine: string, cause: string) {
    super('machine_unreachable', `The link to ${machine} broke: ${cause}`, {
      next: 'Try again once the machine can be reached.',
    });
  }
}
