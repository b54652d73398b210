import type { Machine } from './machine.ts';

/** Calls `use` with a new private folder on `machine`, and removes the folder afterwards. */
export async function withScratchOn<Result>(
  machine: Machine,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = await machine.makeScratch();
  try {
    return await use(folder);
  } finally {
    await machine.removeScratch(folder);
  }
}
