// The search index. Triggers list every task and meeting in `subjects`, count its changes, and clean up when it is
// deleted. Each text of a subject is a passage. A passage is indexed once, and the index keeps no copy of its text.
import { fold } from '../text/search-terms.ts';
import type { Database, Statement } from './sqlite.ts';

export interface Subject {
  seq: number;
  id: string;
  /** `turn` is the stored name for a meeting member's run. */
  kind: 'task' | 'turn' | 'meeting';
  /** How often it has changed since it was last indexed. */
  changes: number;
}

/** A passage's id is its subject's `seq`, then this many bits for its own number. The triggers rely on this. */
const bits = 20;
const firstId = (seq: number): number => seq * 2 ** bits;
const firstWindow = 500;

export function changedSubjects(database: Database): Promise<Subject[]> {
  return database.all('SELECT * FROM subjects WHERE changes > 0 ORDER BY seq');
}

/** Subtracts only the changes that were indexed, so a change made during indexing stays counted. */
export function markIndexed({ seq, changes }: Subject): Statement {
  return ['UPDATE subjects SET changes = changes - ? WHERE seq = ?', changes, seq];
}

export async function indexedPassages(database: Database, { seq }: Subject): Promise<string[]> {
  const sql = 'SELECT name FROM passages WHERE id >= ? AND id < ?';
  return (await database.all<{ name: string }>(sql, firstId(seq), firstId(seq + 1))).map((row) => row.name);
}

export function savePassage(
  { seq }: Subject,
  number: number,
  { name, isPrivate }: { name: string; isPrivate?: boolean },
  text: string,
): Statement[] {
  const id = firstId(seq) + number;
  return [
    ['INSERT INTO passages (id, name) VALUES (?, ?)', id, name],
    [`INSERT INTO words (rowid, ${isPrivate ? 'private' : 'public'}) VALUES (CAST(? AS INTEGER), ?)`, id, fold(text)],
  ];
}

export interface Search {
  /** From `termsOf`. */
  terms: string[];
  withPrivate: boolean;
}

/** Builds an FTS5 query. `fold` has removed any quotes from a term, so a quoted term cannot be read as query syntax. */
function expression({ terms, withPrivate }: Search, operator: 'AND' | 'OR' = 'AND'): string {
  return `${withPrivate ? '' : 'public: '}(${terms.map((term) => `"${term}"`).join(` ${operator} `)})`;
}

// The driver binds a large number as a float, and FTS5 does not narrow its scan by a float.
const matching = 'FROM words WHERE words MATCH ? AND rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)';

/** Newest first. The terms may match different passages. With no terms, every subject is found. */
export async function findSubjects(
  database: Database,
  search: Search,
  before: number,
  limit: number,
): Promise<Subject[]> {
  const newest = await database.one<{ seq: number | null }>('SELECT max(seq) AS seq FROM subjects');
  const eachTerm = search.terms.map(() => `SELECT rowid >> ${bits} ${matching}`).join(' INTERSECT ');
  const sql = `SELECT * FROM subjects WHERE ${eachTerm ? `seq IN (${eachTerm})` : 'seq >= ? AND seq < ?'}
    AND (? OR kind != 'turn') ORDER BY seq DESC LIMIT ?`;
  const found: Subject[] = [];
  // Search in windows: a common word stops early, and a rare word lets other queries run in between.
  let to = Math.min(before, (newest?.seq ?? 0) + 1);
  for (let size = firstWindow; to > 0 && found.length < limit; size = Math.min(2 * size, 16 * firstWindow)) {
    const from = Math.max(0, to - size);
    const window = eachTerm
      ? search.terms.flatMap((term) => [expression({ ...search, terms: [term] }), firstId(from), firstId(to)])
      : [from, to];
    found.push(...(await database.all<Subject>(sql, ...window, Number(search.withPrivate), limit - found.length)));
    to = from;
  }
  return found;
}

/** The name of the passage to quote. Prefers a passage with every term, and any other passage to the title. */
export async function bestPassage(database: Database, { seq }: Subject, search: Search): Promise<string | undefined> {
  const sql = `SELECT name FROM passages WHERE id IN (SELECT rowid ${matching}) ORDER BY name = 'title', id LIMIT 1`;
  const find = (operator: 'AND' | 'OR'): Promise<{ name: string } | undefined> =>
    database.one(sql, expression(search, operator), firstId(seq), firstId(seq + 1));
  return ((await find('AND')) ?? (await find('OR')))?.name;
}
