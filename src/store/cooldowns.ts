import { cooldownSchema, type Cooldown } from '../protocol/roster.ts';
import type { Database, Statement } from './sqlite.ts';

/** There are only ever a few, so they are written together. */
export function replaceCooldowns(cooldowns: Cooldown[]): Statement[] {
  return [
    ['DELETE FROM cooldowns'],
    ...cooldowns.map((cooldown): Statement => ['INSERT INTO cooldowns (record) VALUES (?)', JSON.stringify(cooldown)]),
  ];
}

export function storedCooldowns(database: Database): Promise<Cooldown[]> {
  return database.records(cooldownSchema, 'cooldowns ORDER BY rowid');
}
