// Briefs and answers. They are stored in chunks, so that reading one page does not load the whole text.
import type { Database, Statement } from './sqlite.ts';

const pieceBytes = 64 * 1024;

/** `workId` is the task or flow that the text belongs to, and is pruned with. */
export function saveMessage(id: string, text: string, workId: string): Statement[] {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.max(1, Math.ceil(bytes.length / pieceBytes)) }, (_, index) => [
    'INSERT INTO messages (id, work_id, start, bytes) VALUES (?, ?, ?, ?)',
    id,
    workId,
    index * pieceBytes,
    bytes.subarray(index * pieceBytes, (index + 1) * pieceBytes),
  ]);
}

export function dropMessage(id: string): Statement {
  return ['DELETE FROM messages WHERE id = ?', id];
}

export async function messageSize(database: Database, id: string): Promise<number | undefined> {
  const sql = 'SELECT start + length(bytes) AS size FROM messages WHERE id = ? ORDER BY start DESC LIMIT 1';
  return (await database.one<{ size: number }>(sql, id))?.size;
}

export async function messageBytes(database: Database, id: string, start: number, end: number): Promise<Buffer> {
  const pieces = await database.all<{ start: number; bytes: Buffer }>(
    'SELECT start, bytes FROM messages WHERE id = ? AND start > ? AND start < ? ORDER BY start',
    id,
    start - pieceBytes,
    end,
  );
  const first = pieces[0]?.start ?? 0;
  return Buffer.concat(pieces.map((piece) => piece.bytes)).subarray(start - first, end - first);
}
