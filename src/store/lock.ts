import { Database } from './sqlite.ts';

export interface Lock {
  release(): Promise<void>;
}

/** Locks with an open transaction, which ends whenever its process dies. Undefined if another process has the lock. */
export async function tryLock(path: string): Promise<Lock | undefined> {
  const database = await Database.open(path);
  try {
    await database.all('PRAGMA busy_timeout = 0');
    await database.all('PRAGMA journal_mode = MEMORY');
    await database.all('BEGIN EXCLUSIVE');
    return { release: () => database.close() };
  } catch (error) {
    await database.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
