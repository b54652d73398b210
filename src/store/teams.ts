import * as z from 'zod';
import { gateSchema, nodeSchema, nodeStateSchema, teamChangeSchema } from '../protocol/team.ts';
import type { Database, Statement } from './sqlite.ts';

const texts = z.array(z.string());

/** A checkout at one moment: its commit, and a hash of each file that differs from that. */
const baselineSchema = z.object({ head: z.string().optional(), files: z.array(z.tuple([z.string(), z.string()])) });

/** One department's attempt at a node. Replies and stored nodes call it `turn`. */
const assignmentSchema = nodeSchema.shape.turn.unwrap().extend({
  /** Waiting assignments start in this order. */
  asked_at: z.number(),
  /** The write limits when the assignment began. */
  limits: z
    .object({ may: texts, mayNot: texts, common: texts, reserved: texts, role: z.string(), departments: z.string() })
    .optional(),
  baseline: baselineSchema.optional(),
  /** The digests of the reports that existed before the assignment. */
  digests: texts,
  /** The report was incomplete or in doubt, and has been sent back to the seat once. */
  is_second: z.boolean().optional(),
  /** What was unclear in the report, in the words that the seat or the person was given. */
  doubts: texts.optional(),
  /** How its task's answer ended, if that was "partial" or "not done". */
  closing_status: z.string().optional(),
  /** What its first report asked the person to decide. A corrected report cannot take that back. */
  decision: z.string().optional(),
  /** A blind review's thread, which is asked again if its answer is in doubt. */
  session_id: z.string().optional(),
  /** The report that is in doubt, as the person is shown it. */
  doubted: z.object({ path: z.string(), digest: z.string() }).optional(),
  /** Why its task did not succeed. */
  failure: z.string().optional(),
});
export type Assignment = z.infer<typeof assignmentSchema>;

const auditSchema = z.object({ department: z.string(), report: z.string(), remarks: texts });

const nodeRecordSchema = nodeSchema.extend({
  brief: z.string(),
  turn: assignmentSchema.optional(),
  gate: gateSchema.optional(),
  /** In the states `held` and `blocked`: the earlier state, and the assignment that stopped. */
  paused: z.object({ state: nodeStateSchema, turn: assignmentSchema }).optional(),
  /** The department that a failed test goes back to. */
  producer: z.string().optional(),
  /** The threads that have worked on it, and so cannot audit it. */
  sessions: texts,
  /** The files that its assignments changed, outside the team's own folder. */
  files: texts,
  /** The last report of each department. */
  reports: z.record(z.string(), z.string()),
  preview: z.string().optional(),
  look_confirmed: z.boolean(),
  experience: gateSchema.shape.card.shape.experience,
  experience_confirmed: z.boolean(),
  /** The audits that the current work has passed. */
  audits: z.array(auditSchema),
  /** The hashes of the node's files when they were last audited or shown to the person. */
  seen: z.array(z.tuple([z.string(), z.string()])).optional(),
  blind_review: z.enum(['due', 'done']).optional(),
  /** What the person should know at its release, such as a doubt that was cleared up. */
  remarks: texts.optional(),
  /** The hashes of the git hooks that a department changed, as they were when the person was told to read them. */
  hooks_seen: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** The breaches that the lead accepted. */
  accepted: z.array(z.object({ department: z.string(), paths: texts, reason: z.string() })).optional(),
  /** Why it was dropped or postponed. */
  reason: z.string().optional(),
  /** The state to restore when the node is resumed, or when the person refuses to drop or postpone it. */
  kept: nodeSchema
    .pick({ card: true, cause: true })
    .extend({
      gate: gateSchema.optional(),
      turn: assignmentSchema.optional(),
      entries: z.array(z.object({ department: z.string(), text: z.string() })),
      /** The lead's reason, in full. */
      asked: z.string().optional(),
    })
    .optional(),
  /** Feedback for the node's next assignment. */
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
  /** The lead's workspace. */
  workspace_id: z.string(),
  clean_audits: z.number(),
  news: z.number(),
  proposal: z.object({ gate: gateSchema, change: teamChangeSchema }).optional(),
  /** Session ids not yet in the table, which is not written while an assignment runs. */
  unwritten: z.record(z.string(), z.string()),
  /** The answers of replaced seats, by department. Like session ids, they are written once no assignment runs. */
  handoffs: z.record(z.string(), z.string()).optional(),
  /** By inbox: the open questions, and any read error, that the lead has already been notified of. */
  noticed: z.record(z.string(), texts).optional(),
  /** Recent request ids, so that a repeated request does nothing. */
  requests: texts,
});
export type TeamRecord = z.infer<typeof teamRecordSchema>;

/** A department's read-only task that belongs to no node. The answer to a `question` goes to the asker's inbox. */
export const errandSchema = z.object({
  task_id: z.string(),
  department: z.string(),
  question: z.object({ topic: z.string(), title: z.string(), asker: z.string() }).optional(),
  /** The errand asks a replaced seat for its handoff. */
  is_handoff: z.boolean().optional(),
  /** The errand's thread no longer belongs to the department. */
  is_former: z.boolean().optional(),
});
export type Errand = z.infer<typeof errandSchema>;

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
  const withNodes = (await database.records(teamRecordSchema, 'teams')).map(async (record) => ({
    record,
    nodes: await database.records(nodeRecordSchema, 'nodes WHERE team_id = ? ORDER BY rowid', record.id),
  }));
  return Promise.all(withNodes);
}
