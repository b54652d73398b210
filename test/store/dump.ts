import { currentFormat } from '../../src/store/migrations.ts';
import { Database } from '../../src/store/sqlite.ts';
import { scriptedSeat } from '../support/sandbox.ts';

/** Replaces this machine's paths with fixed placeholders. */
export function withStandIns(text, { project, root }) {
  const standIns = [
    [project, '/project'],
    [root, '/scratch'],
    [scriptedSeat[0], 'node'],
    [scriptedSeat[1], 'seat.mjs'],
  ];
  return standIns.reduce((all, [real, shown]) => all.replaceAll(real, shown), text);
}

export async function dump(path) {
  const database = await Database.open(path);
  const lines = [`PRAGMA user_version = ${currentFormat}`];
  const schema = await database.all(`
    SELECT name, sql, coalesce(list.type, entry.type) AS type
    FROM sqlite_schema AS entry LEFT JOIN pragma_table_list AS list USING (name)
    WHERE sql IS NOT NULL AND name != 'sqlite_sequence'
    ORDER BY entry.type = 'trigger', entry.rowid`);
  // Triggers come last, or inserting the rows would fire them. The search index creates its own shadow tables.
  for (const { type, name, sql } of schema) {
    lines.push(type === 'shadow' ? `DELETE FROM ${name}` : sql);
    if (type !== 'table' && type !== 'shadow') continue;
    // Our own blobs hold text, and are written as such so that the fixture can be read.
    const columns = (await database.all(`PRAGMA table_info(${name})`)).map((column) =>
      column.type === 'BLOB' && type === 'table'
        ? `'CAST(' || quote(CAST(${column.name} AS TEXT)) || ' AS BLOB)'`
        : `quote(${column.name})`,
    );
    const rows = await database.all(`SELECT ${columns.join(" || ', ' || ")} AS row FROM ${name}`);
    lines.push(...rows.map(({ row }) => `INSERT INTO ${name} VALUES (${row})`));
  }
  await database.close();
  return `${lines.join(';\n')};\n`;
}
