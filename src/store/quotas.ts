import { quotaSchema, type Quota } from '../protocol/roster.ts';
import type { Database, Statement } from './sqlite.ts';

/** There are only ever a few, so they are written together. */
export function replaceQuotas(quotas: Quota[]): Statement[] {
  return [['DELETE FROM quotas'], ['INSERT INTO quotas SELECT value FROM json_each(?)', JSON.stringify(quotas)]];
}

export function storedQuotas(database: Database): Promise<Quota[]> {
  return database.records(quotaSchema, 'quotas ORDER BY rowid');
}
