import * as z from 'zod';
import { gateSchema, nodeSchema, nodeStateSchema, teamChangeSchema } from '../protocol/team.ts';
import type { Database, Statement } from './sqlite.ts';

const texts = z.array(z.string());

/** A checkout at one moment: its commit, and a hash of each file that differs from that. */
const baselineSchema = z.object({ head: z.string().optional(), files: z.array(z.tuple([z.string(), z.string()])) });

const turnSchema = nodeSchema.shape.turn.unwrap().extend({
  /** Turns that wait start in this order. */
  asked_at: z.number(),
  /** As they stood before it began. */
  limits: z
    .object({ may: texts, mayNot: texts, common: texts, reserved: texts, role: z.string(), departments: z.string() })
    .optional(),
  baseline: baselineSchema.optional(),
  /** Of the reports that were there before it. */
  digests: texts,
  /** Its report was incomplete, and has gone back once. */
  is_second: z.boolean().optional(),
  /** Why its task did not succeed. */
  failure: z.string().optional(),
});
export type TurnRecord = z.infer<typeof turnSchema>;

const auditSchema = z.object({ department: z.string(), report: z.string(), remarks: texts });

const nodeRecordSchema = nodeSchema.extend({
  brief: z.string(),
  turn: turnSchema.optional(),
  gate: gateSchema.optional(),
  /** While it is held or blocked: where it was, and the turn that stopped. */
  paused: z.object({ state: nodeStateSchema, turn: turnSchema }).optional(),
  /** The department that a failed test goes back to. */
  producer: z.string().optional(),
  /** The threads that have worked on it, and so cannot audit it. */
  sessions: texts,
  /** What its turns changed, outside the team's own folder. */
  files: texts,
  /** The last report of each department. */
  reports: z.record(z.string(), z.string()),
  preview: z.string().optional(),
  look_confirmed: z.boolean(),
  experience: gateSchema.shape.card.shape.experience,
  experience_confirmed: z.boolean(),
  /** Those that the present work has passed. */
  audits: z.array(auditSchema),
  /** The hashes of its files, as they were last audited or put to the person. */
  seen: z.array(z.tuple([z.string(), z.string()])).optional(),
  blind_review: z.enum(['due', 'done']).optional(),
  /** For the next task on it. */
  feedback: texts,
  decided: z.array(
    gateSchema.pick({ gate_id: true, topic: true }).extend({
      decision: z.enum(['approve', 'reject']),
      reason: z.string().optional(),
      at: z.number(),
    }),
  ),
});
export type NodeRecord = z.infer<typeof nodeRecordSchema>;

const teamRecordSchema = z.object({
  id: z.string(),
  root: z.string(),
  /** The lead's. */
  workspace_id: z.string(),
  clean_audits: z.number(),
  news: z.number(),
  proposal: z.object({ gate: gateSchema, change: teamChangeSchema }).optional(),
  /** Session ids for the table, which is not written while a turn is being watched. */
  unwritten: z.record(z.string(), z.string()),
  /** The last few, so that sending one again does nothing. */
  requests: texts,
});
export type TeamRecord = z.infer<typeof teamRecordSchema>;

export function saveTeam(team: TeamRecord): Statement {
  const sql = 'INSERT INTO teams (id, record) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record';
  return [sql, team.id, JSON.stringify(team)];
}

export function saveNode(teamId: string, node: NodeRecord): Statement {
  return [
    'INSERT INTO nodes (team_id, name, record) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET record = excluded.record',
    teamId,
    node.node,
    JSON.stringify(node),
  ];
}

export async function storedTeams(database: Database): Promise<{ record: TeamRecord; nodes: NodeRecord[] }[]> {
  const teams = await database.all<{ id: string; record: string }>('SELECT id, record FROM teams');
  return Promise.all(
    teams.map(async ({ id, record }) => {
      const rows = await database.all<{ record: string }>(
        'SELECT record FROM nodes WHERE team_id = ? ORDER BY rowid',
        id,
      );
      return {
        record: database.parse(teamRecordSchema, record),
        nodes: rows.map((row) => database.parse(nodeRecordSchema, row.record)),
      };
    }),
  );
}
