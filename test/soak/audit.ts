import { existsSync, readFileSync } from 'node:fs';
import { Database } from '../../src/store/sqlite.ts';
import type { Ledger } from './ledger.ts';
import { auditPipelines, isHead, tokenIn } from './pipeline-audit.ts';
import type { readProject } from './pipeline-project.ts';
import { auditRecord } from './record-audit.ts';
import type { Entry } from './record.ts';

export type Evidence = Awaited<ReturnType<typeof gatherEvidence>>;

/** Reads what is on disk after every process has stopped. Each command that a seat ran added its token to `ranFile`. */
export async function gatherEvidence(
  path: string,
  ranFile: string,
  processes: string[],
  project: ReturnType<typeof readProject>,
  record: Entry[],
) {
  const database = await Database.open(path);
  const text = (id: string) => `(SELECT group_concat(CAST(bytes AS TEXT), '') FROM messages WHERE messages.id = ${id})`;
  const records = async (sql: string) =>
    (await database.all(sql)).map(({ record, ...rest }) => ({ ...JSON.parse(record), ...rest }));
  try {
    return {
      integrity: [
        ...(await database.all('PRAGMA integrity_check')).map((row) => row.integrity_check),
        ...(await database.all('PRAGMA foreign_key_check')).map((row) => JSON.stringify(row)),
      ],
      tasks: await records(`
        SELECT record, owner, meeting_id AS meeting,
          iif(record ->> '$.owner.kind' = 'pipeline', record ->> '$.owner.part_of', NULL) AS part_of,
          iif(meeting_id IS NULL, NULL, record ->> '$.owner.part_of') AS round,
          record ->> '$.owner.step' AS step,
          ${text(`'brief-' || tasks.id`)} AS brief, ${text(`'answer-' || tasks.id`)} AS answer,
          (SELECT count(*) FROM transcripts, json_each(events) WHERE task_id = tasks.id AND value ->> 'type' = 'ended') AS ends
        FROM tasks JOIN workspaces ON workspaces.id = workspace_id ORDER BY seq`),
      rounds: await records(`
        SELECT rounds.record, owner FROM rounds
        JOIN meetings ON meetings.id = meeting_id JOIN workspaces ON workspaces.id = workspace_id`),
      entries: await records('SELECT record, meeting_id, round FROM entries'),
      inbox: (await database.all('SELECT key FROM inbox')).map(({ key }) => key),
      decisions: await records('SELECT record FROM decisions'),
      ran: existsSync(ranFile) ? readFileSync(ranFile, 'utf8').split('\n').filter(Boolean) : [],
      processes,
      project,
      record,
    };
  } finally {
    await database.close();
  }
}

/** Returns one sentence for each fault that it finds. */
export function audit(ledger: Ledger, evidence: Evidence): string[] {
  return [
    ...ledger.surprises,
    ...auditEnds(ledger, evidence),
    ...auditDeliveries(ledger, evidence),
    ...auditPrompts(ledger, evidence),
    ...auditPipelines(ledger, evidence),
    ...auditRecord(ledger, evidence),
    ...(ledger.upgrade?.oldSupervisor === 'stayed' ? ['The old supervisor did not exit after the upgrade.'] : []),
    ...evidence.processes.map((args) => `A process is left: ${args}`),
    ...evidence.integrity.flatMap((line) => (line === 'ok' ? [] : `The database is damaged: ${line}`)),
  ];
}

function repeated(items: string[]): string[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.has(item) || !seen.add(item));
}

function* auditEnds({ accepted, ends }: Ledger, { tasks, rounds, entries }: Evidence) {
  const stored = new Map([...tasks, ...rounds].map((each) => [each.id, each]));
  for (const id of accepted.keys()) if (!stored.has(id)) yield `${id} was accepted, and is not in history.`;
  for (const { id, ended_at } of stored.values()) if (ended_at === undefined) yield `${id} has no end.`;
  for (const { id, ends } of tasks) if (ends !== 1) yield `${id} has ${ends} ends in its transcript.`;
  for (const { id, error } of tasks) if (error?.code === 'internal_error') yield `${id} met a fault: ${error.message}`;
  for (const { id, status, output } of ends) {
    const end = stored.get(id);
    if (status !== end?.status || (output ?? '') !== (end.answer ?? ''))
      yield `${id} was told as ${status}, and is stored with another end (${end?.status}).`;
  }
  const own = tasks.filter(({ meeting, part_of }) => !meeting && !part_of);
  for (const token of repeated(own.map(({ brief }) => tokenIn(brief)))) yield `The brief ${token} made two tasks.`;
  for (const { id, status, steers, brief, answer } of own.filter((task) => !isHead(task)))
    if (status === 'succeeded' && !steers && tokenIn(answer) !== tokenIn(brief)) yield `${id} has another's answer.`;
  const turns = entries.flatMap(({ seat, meeting_id, round }) => (seat ? `${seat} of ${meeting_id}-r${round}` : []));
  for (const turn of repeated(turns)) yield `${turn} was entered twice.`;
}

/** A boss must get every result, even if its MCP server was killed before it could return the task's id. */
function* auditDeliveries({ ends, memberAnswers }: Ledger, { tasks, rounds, inbox }: Evidence) {
  const owners = new Map([...tasks, ...rounds].map(({ id, owner }) => [id, owner]));
  const told = new Set(ends.map(({ id }) => id));
  for (const { id, meeting, part_of } of [...tasks, ...rounds]) {
    if (!meeting && !part_of && !told.has(id)) yield `The result of ${id} never reached its boss.`;
    if (part_of && told.has(id)) yield `${id} is part of a pipeline, and was delivered by itself.`;
  }
  for (const { id, answer } of tasks.filter(({ meeting, status }) => meeting && status === 'succeeded')) {
    const where = inbox.includes(`answer-${id}`) ? 'still' : 'not';
    if (!memberAnswers.has(id)) yield `The answer ${id} never reached its boss, and is ${where} in the inbox.`;
    else if (memberAnswers.get(id) !== answer) yield `The answer ${id} changed on the way to its boss.`;
  }
  for (const { id, boss } of ends) if (!owners.get(id)?.endsWith(boss)) yield `The result of ${id} went to ${boss}.`;
}

function* auditPrompts({ answers }: Ledger, { decisions, ran }: Evidence) {
  const stored = new Map(decisions.map((decision) => [decision.prompt_id, decision]));
  for (const id of repeated(answers.map(({ promptId }) => promptId))) yield `Prompt ${id} was answered twice.`;
  for (const { promptId, by, decision, mayAnswer } of answers) {
    if (!mayAnswer) yield `Prompt ${promptId} was answered by the wrong party: the ${by}.`;
    const record = stored.get(promptId);
    if (record?.by !== by || record.decision !== decision)
      yield `The ${by} answered prompt ${promptId}, and history has ${record?.decision} by ${record?.by}.`;
  }
  const allowed = new Set(decisions.flatMap((each) => (each.decision === 'allow' ? tokenIn(each.tool_input) : [])));
  for (const token of repeated(ran)) yield `The command of ${token} ran twice.`;
  for (const token of ran) if (!allowed.has(token)) yield `The command of ${token} ran, and history has no yes to it.`;
}
