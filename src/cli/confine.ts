import { runConfined } from '../process/sandbox/runner.ts';

/** `seatmux confine`, which is bundled into one file of its own. */
export async function confine(): Promise<void> {
  process.exit(await runConfined(process.argv.slice(3)));
}
