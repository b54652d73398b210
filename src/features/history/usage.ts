import type { Result } from '../../protocol/requests.ts';
import type { Database } from '../../store/sqlite.ts';
import { usageBy, usageInAll } from '../../store/usage.ts';
import { workspacesById } from '../../store/workspaces.ts';

export async function usageSince(database: Database, since: number): Promise<Result<'usage'>> {
  const [providers, seats, costliest, total] = await Promise.all([
    usageBy(database, 'providers', since),
    usageBy(database, 'seats', since),
    usageBy(database, 'workspaces', since),
    usageInAll(database, since),
  ]);
  const ids = costliest.flatMap(({ name }) => name ?? []);
  const found = await workspacesById(database, ids);
  const names = new Map(found.map(({ id, host, title }) => [id, [host, title].filter(Boolean).join(' · ')]));
  const workspaces = costliest.map((row) => ({ ...row, name: names.get(row.name ?? '') || undefined }));
  return { providers, workspaces, seats, total };
}
