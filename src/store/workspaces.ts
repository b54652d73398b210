import * as z from 'zod';
import { byPrefix, type Database, type Statement } from './sqlite.ts';

const offerSchema = z.object({ at: z.number(), note: z.string().optional(), cwd: z.string().optional() });

export interface Workspace {
  id: string;
  /** `user`, or `boss:` and its id. */
  owner: string;
  host?: string;
  title?: string;
  /** While this is set, any boss may claim the workspace. */
  offer?: z.infer<typeof offerSchema>;
  created_at: number;
  updated_at: number;
}

type Row = Omit<Workspace, 'host' | 'title' | 'offer'> & Record<'host' | 'title' | 'offer', string | null>;

export function saveWorkspace({ id, owner, host, title, offer, created_at, updated_at }: Workspace): Statement {
  return [
    `INSERT INTO workspaces (id, owner, host, title, offer, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO UPDATE SET owner = excluded.owner, host = excluded.host, title = excluded.title,
       offer = excluded.offer, updated_at = excluded.updated_at`,
    id,
    owner,
    host ?? null,
    title ?? null,
    offer ? JSON.stringify(offer) : null,
    created_at,
    updated_at,
  ];
}

/** Only for a workspace that has had no work. */
export function dropWorkspace(id: string): Statement[] {
  // A workspace that leads a team stays, with no owner. The next boss to act on the team becomes its lead.
  return [
    ['DELETE FROM workspaces WHERE id = ? AND id NOT IN (SELECT workspace_id FROM flows)', id],
    [`UPDATE workspaces SET owner = 'nobody:' || id WHERE id = ?`, id],
  ];
}

async function select(database: Database, ...[clauses, ...values]: Statement): Promise<Workspace[]> {
  const rows = await database.all<Row>(`SELECT * FROM workspaces ${clauses}`, ...values);
  return rows.map((row) => ({
    ...row,
    host: row.host ?? undefined,
    title: row.title ?? undefined,
    offer: row.offer === null ? undefined : database.parse(offerSchema, row.offer),
  }));
}

export async function workspaceByOwner(database: Database, owner: string): Promise<Workspace | undefined> {
  return (await select(database, 'WHERE owner = ?', owner))[0];
}

export async function workspacesById(database: Database, ids: string[]): Promise<Workspace[]> {
  if (ids.length === 0) return [];
  return select(database, 'WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids));
}

export function workspacesByPrefix(database: Database, prefix: string): Promise<Workspace[]> {
  return select(database, byPrefix(), prefix);
}

export function offeredWorkspaces(database: Database): Promise<Workspace[]> {
  return select(database, 'WHERE offer IS NOT NULL ORDER BY updated_at DESC');
}

export function newestWorkspaces(database: Database, limit: number): Promise<Workspace[]> {
  return select(database, 'ORDER BY updated_at DESC LIMIT ?', limit);
}
