import { messageOf, Refusal } from '../protocol/refusal.ts';
import { Database } from './sqlite.ts';

/** Format N is the first N migrations. Never change a released one: add another, and a fixture in fixtures/formats. */
const migrations = [
  `
  CREATE TABLE workspaces (
    id TEXT PRIMARY KEY,
    owner TEXT UNIQUE,
    host TEXT,
    title TEXT,
    offer TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  );
  CREATE INDEX workspaces_by_update ON workspaces (updated_at);
  CREATE INDEX workspaces_offered ON workspaces (updated_at) WHERE offer IS NOT NULL;

  CREATE TABLE tasks (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    request_id TEXT NOT NULL UNIQUE,
    workspace_id TEXT NOT NULL REFERENCES workspaces,
    meeting_id TEXT,
    session_id TEXT,
    ended_at INTEGER,
    record TEXT NOT NULL
  );
  CREATE INDEX tasks_by_workspace ON tasks (workspace_id, meeting_id);
  CREATE INDEX tasks_by_meeting ON tasks (meeting_id) WHERE meeting_id IS NOT NULL;
  CREATE INDEX tasks_by_session ON tasks (session_id);
  CREATE INDEX tasks_unfinished ON tasks (seq) WHERE ended_at IS NULL;

  CREATE TABLE messages (
    id TEXT NOT NULL,
    start INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (id, start)
  );

  CREATE TABLE transcripts (
    task_id TEXT NOT NULL REFERENCES tasks (id),
    first_seq INTEGER NOT NULL,
    next_seq INTEGER NOT NULL,
    events TEXT NOT NULL,
    PRIMARY KEY (task_id, first_seq)
  );

  CREATE TABLE decisions (
    prompt_id TEXT PRIMARY KEY,
    task_id TEXT NOT NULL REFERENCES tasks (id),
    request_id TEXT,
    record TEXT NOT NULL
  );
  CREATE INDEX decisions_by_task ON decisions (task_id);

  CREATE TABLE cooldowns (record TEXT NOT NULL);

  CREATE TABLE inbox (
    seq INTEGER PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    subject_id TEXT NOT NULL
  );

  CREATE TABLE meetings (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces,
    updated_at INTEGER NOT NULL,
    record TEXT NOT NULL
  );
  CREATE INDEX meetings_by_update ON meetings (updated_at);
  CREATE INDEX meetings_by_workspace ON meetings (workspace_id, updated_at);

  CREATE TABLE meeting_requests (request_id TEXT PRIMARY KEY, record TEXT NOT NULL);

  CREATE TABLE rounds (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    number INTEGER NOT NULL,
    ended_at INTEGER,
    record TEXT NOT NULL,
    PRIMARY KEY (meeting_id, number)
  );
  CREATE INDEX rounds_unfinished ON rounds (meeting_id) WHERE ended_at IS NULL;

  CREATE TABLE entries (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    position INTEGER NOT NULL,
    round INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (meeting_id, position)
  );
  CREATE INDEX entries_by_round ON entries (meeting_id, round);

  CREATE TABLE worktrees (id TEXT PRIMARY KEY, record TEXT NOT NULL);

  CREATE TABLE teams (id TEXT PRIMARY KEY, record TEXT NOT NULL);
  CREATE TABLE nodes (
    team_id TEXT NOT NULL REFERENCES teams,
    name TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (team_id, name)
  );

  CREATE TABLE subjects (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    changes INTEGER NOT NULL DEFAULT 1
  );
  CREATE INDEX subjects_changed ON subjects (seq) WHERE changes > 0;
  CREATE TABLE passages (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
  CREATE VIRTUAL TABLE words USING fts5 (public, private, content = '', contentless_delete = 1, tokenize = trigram);

  CREATE TRIGGER task_added AFTER INSERT ON tasks BEGIN
    INSERT INTO subjects (id, kind) VALUES (new.id, iif(new.meeting_id IS NULL, 'task', 'turn'));
  END;
  CREATE TRIGGER task_ended AFTER UPDATE OF ended_at ON tasks WHEN old.ended_at IS NOT new.ended_at BEGIN
    UPDATE subjects SET changes = changes + 1 WHERE id = new.id;
  END;
  CREATE TRIGGER task_removed AFTER DELETE ON tasks BEGIN DELETE FROM subjects WHERE id = old.id; END;
  CREATE TRIGGER meeting_added AFTER INSERT ON meetings BEGIN
    INSERT INTO subjects (id, kind) VALUES (new.id, 'meeting');
  END;
  CREATE TRIGGER meeting_changed AFTER UPDATE ON meetings BEGIN
    UPDATE subjects SET changes = changes + 1 WHERE id = new.id;
  END;
  CREATE TRIGGER meeting_removed AFTER DELETE ON meetings BEGIN DELETE FROM subjects WHERE id = old.id; END;
  CREATE TRIGGER subject_removed AFTER DELETE ON subjects BEGIN
    DELETE FROM passages WHERE id >= old.seq << 20 AND id < (old.seq + 1) << 20;
  END;
  CREATE TRIGGER passage_removed AFTER DELETE ON passages BEGIN DELETE FROM words WHERE rowid = old.id; END;
  `,
  `
  CREATE TABLE seats (id TEXT PRIMARY KEY, name TEXT, named_since INTEGER, is_archived INTEGER);
  CREATE TABLE flows (
    id TEXT PRIMARY KEY,
    workspace_id TEXT NOT NULL REFERENCES workspaces,
    ended_at INTEGER,
    record TEXT NOT NULL
  );
  CREATE INDEX flows_open ON flows (id) WHERE ended_at IS NULL;
  CREATE TABLE pending_ends (task_id TEXT PRIMARY KEY REFERENCES tasks (id));
  ALTER TABLE tasks ADD COLUMN seat_id TEXT;
  ALTER TABLE tasks ADD COLUMN flow_id TEXT;
  ALTER TABLE messages ADD COLUMN work_id TEXT;
  ALTER TABLE inbox ADD COLUMN work_id TEXT;
  ALTER TABLE inbox ADD COLUMN flow_kind TEXT;
  ALTER TABLE inbox ADD COLUMN created_at INTEGER;

  UPDATE tasks SET seat_id = record ->> 'seat_id', flow_id = coalesce(meeting_id, record ->> '$.team.team_id');
  CREATE INDEX tasks_by_seat ON tasks (seat_id);
  CREATE INDEX tasks_by_flow ON tasks (flow_id) WHERE flow_id IS NOT NULL;
  CREATE INDEX inbox_by_workspace ON inbox (workspace_id);

  -- Format 1 kept a seat's name, its archived mark and its held message with its tasks.
  INSERT INTO seats
    SELECT seat_id, record ->> 'name',
      (SELECT min(record ->> 'created_at') FROM tasks WHERE seat_id = last.seat_id AND record ->> 'name' IS NOT NULL),
      record ->> 'archived'
    FROM tasks AS last WHERE seq IN (SELECT max(seq) FROM tasks GROUP BY seat_id);
  INSERT OR REPLACE INTO flows (id, workspace_id, record)
    SELECT 'held-' || seat_id, workspace_id,
      json_object('kind', 'message', 'state', json_set(record -> 'held', '$.seat_id', seat_id))
    FROM tasks WHERE record ->> 'held' IS NOT NULL ORDER BY seq;
  INSERT OR REPLACE INTO flows (id, workspace_id, record)
    SELECT meeting_id, record ->> 'workspace_id', json_object('kind', 'meeting', 'state', json(record))
    FROM rounds WHERE ended_at IS NULL ORDER BY number;
  INSERT INTO flows (id, workspace_id, record)
    SELECT id, record ->> 'workspace_id', json_object('kind', 'team', 'state', json_array()) FROM teams;
  INSERT INTO pending_ends SELECT id FROM tasks WHERE ended_at IS NOT NULL AND id IN (
    SELECT value ->> 'task_id' FROM rounds, json_each(record, '$.runs') WHERE ended_at IS NULL AND value ->> 'status' = 'running'
    UNION SELECT record ->> '$.turn.invocation_id' FROM nodes);

  -- Format 1 did not store the request, so it is rebuilt from what the task ran with. A null removes its key.
  UPDATE tasks SET record = json_patch(
    json_remove(record, '$.meeting', '$.team', '$.name', '$.archived', '$.held', '$.held_back', '$.forward',
      '$.wants_worktree', '$.manager_model', '$.expected_seconds'),
    json_object(
      'stage', CASE WHEN record ->> 'status' = 'succeeded' THEN 'done' WHEN record ->> 'started_at' IS NULL THEN 'admit' ELSE 'turn' END,
      'follows_cancelled', iif(record ->> 'held_back', record ->> 'title', NULL),
      'owner', json(CASE
        WHEN meeting_id IS NOT NULL THEN json_object('kind', 'meeting', 'flow', flow_id, 'conversation', flow_id,
          'step', record ->> '$.meeting.member', 'part_of', record ->> '$.meeting.round_id')
        WHEN flow_id IS NOT NULL THEN json_object('kind', 'team', 'flow', flow_id, 'step', record ->> '$.team.node') END),
      'spec', json_object(
        'author', coalesce(record ->> 'sent_by', (SELECT iif(owner = 'user', 'user', 'boss') FROM workspaces WHERE id = workspace_id)),
        'provider', record -> 'provider', 'cwd', record -> 'cwd', 'machine', record -> 'machine', 'role', record -> 'role',
        'access', record -> 'access', 'forward', record -> 'forward', 'worktree', record -> 'wants_worktree',
        'manager_model', record -> 'manager_model', 'expected_seconds', record -> 'expected_seconds')));

  -- Format 1 told what a text or a notice belongs to by the shape of its id.
  UPDATE messages SET work_id = CASE
    WHEN id GLOB 'brief-*' OR id GLOB 'answer-*' THEN substr(id, instr(id, '-') + 1)
    WHEN id GLOB 'team-*' THEN substr(id, 1, 4 + instr(substr(id, 6), '-'))
    ELSE substr(id, 1, instr(id, '-') - 1) END;
  UPDATE inbox SET
    kind = CASE kind WHEN 'answer' THEN 'progress' WHEN 'seat_lost' THEN 'problem' WHEN 'entry' THEN 'news' ELSE kind END,
    flow_kind = CASE WHEN kind = 'news' THEN 'team' WHEN instr(subject_id, '-') THEN 'meeting' END,
    work_id = iif(kind = 'news', substr(subject_id, 1, 4 + instr(substr(subject_id, 6), '-')),
      substr(subject_id, 1, instr(subject_id || '-', '-') - 1)),
    created_at = coalesce((SELECT ended_at FROM tasks WHERE id = subject_id),
      (SELECT updated_at FROM workspaces WHERE id = workspace_id));

  CREATE TRIGGER seat_used AFTER INSERT ON tasks WHEN new.seat_id IS NOT NULL BEGIN
    INSERT INTO seats (id) VALUES (new.seat_id) ON CONFLICT (id) DO UPDATE SET is_archived = NULL;
  END
  `,
  // Format 3 has landings: a kind of flow, tasks with no seat, and error codes that format 2 cannot read.
  `
  UPDATE tasks SET record = json_patch(tasks.record, json_object('origin', json_object(
      'repository', worktrees.record -> 'repository', 'base_branch', worktrees.record -> 'base_branch')))
    FROM worktrees WHERE worktrees.id = tasks.record ->> '$.worktree.id';
  `,
  // Format 4 has pipelines: a kind of flow, unfinished tasks that outlive a supervisor, and new codes.
  `
  CREATE INDEX tasks_by_end ON tasks (ended_at);
  CREATE TABLE quotas (record TEXT NOT NULL);

  -- Triggers write each event with the change that it tells of. The one row with no type stands before the oldest event.
  -- A cursor names a row by its seq and its random mark, so it never fits another history or a restored copy.
  CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    mark TEXT NOT NULL DEFAULT (lower(hex(randomblob(4)))),
    at INTEGER NOT NULL DEFAULT (CAST(unixepoch('subsec') * 1000 AS INTEGER)),
    type TEXT,
    work_id TEXT,
    facts TEXT
  );
  INSERT INTO events DEFAULT VALUES;

  -- The view only lets two triggers share their body. The facts are those fields of a task that may change later.
  CREATE VIEW task_changes (id, was, is_now) AS SELECT NULL, NULL, NULL;
  CREATE TRIGGER task_changed INSTEAD OF INSERT ON task_changes BEGIN
    INSERT INTO events (type, at, work_id)
      SELECT 'task_accepted', new.is_now ->> 'created_at', new.id WHERE new.was IS NULL;
    INSERT INTO events (type, work_id) SELECT 'task_started', new.id
      WHERE (new.is_now ->> 'status' = 'running' AND new.was ->> 'status' IS NOT 'running')
        OR (new.is_now ->> 'started_at' IS NOT NULL AND new.was ->> 'started_at' IS NULL AND new.is_now ->> 'ended_at' IS NOT NULL);
    INSERT INTO events (type, work_id, facts) SELECT 'task_waiting', new.id, json_object('waiting', new.is_now -> 'waiting')
      WHERE new.is_now -> 'waiting' IS NOT NULL AND new.is_now -> 'waiting' IS NOT new.was -> 'waiting';
    DELETE FROM open_prompts WHERE task_id = new.id AND new.is_now ->> 'ended_at' IS NOT NULL;
    INSERT INTO events (type, at, work_id, facts)
      SELECT 'task_ended', new.is_now ->> 'ended_at', new.id, json_object('review', new.is_now -> 'review')
      WHERE new.is_now ->> 'ended_at' IS NOT NULL;
  END;
  CREATE TRIGGER task_stored AFTER INSERT ON tasks BEGIN INSERT INTO task_changes VALUES (new.id, NULL, new.record); END;
  CREATE TRIGGER task_updated AFTER UPDATE OF record ON tasks WHEN old.ended_at IS NULL BEGIN
    INSERT INTO task_changes VALUES (new.id, old.record, new.record);
  END;

  -- A prompt that a crash left open is closed by the end of its task.
  CREATE TABLE open_prompts (id TEXT PRIMARY KEY, task_id TEXT NOT NULL, facts TEXT NOT NULL);
  CREATE TRIGGER prompt_opened AFTER INSERT ON open_prompts BEGIN
    INSERT INTO events (type, work_id, facts) VALUES ('prompt_opened', new.task_id, new.facts);
  END;
  CREATE TRIGGER prompt_decided AFTER INSERT ON decisions BEGIN DELETE FROM open_prompts WHERE id = new.prompt_id; END;
  CREATE TRIGGER prompt_closed AFTER DELETE ON open_prompts BEGIN
    INSERT INTO events (type, work_id, facts) VALUES ('prompt_closed', old.task_id, json_set(old.facts, '$.closed', json(coalesce(
      (SELECT json_object('decision', record -> 'decision', 'by', record -> 'by') FROM decisions WHERE prompt_id = old.id),
      json_object('decision', 'withdrawn', 'by', 'supervisor')))));
  END;

  CREATE TRIGGER round_ended BEFORE INSERT ON rounds WHEN new.ended_at IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM rounds WHERE meeting_id = new.meeting_id AND number = new.number AND ended_at IS NOT NULL) BEGIN
    INSERT INTO events (type, at, work_id, facts) VALUES ('round_ended', new.ended_at, new.meeting_id,
      json_object('round', json_object('round_id', new.record -> 'id', 'status', new.record -> 'status',
        'conversation_id', new.record -> 'workspace_id')));
  END
  `,
  // Format 5 has plans and context use in transcripts, and meetings that go on for several rounds. No table changes.
  'SELECT 1',
  // Format 6 has nodes that are dropped or postponed, and gates for reports in doubt. No table changes.
  'SELECT 1',
  // Format 7 has forks, images, validated answers and the error `invalid_output`. No table changes.
  'SELECT 1',
];

export const currentFormat = migrations.length;

export async function openHistory(path: string): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await Database.open(path);
    await migrate(database, path);
    // Inboxes are read only when a wait needs them. Damage there would fail every wait, so look for it now.
    await database.all('SELECT * FROM inbox LIMIT 1');
    return database;
  } catch (error) {
    await database?.close();
    if (error instanceof Refusal) throw error;
    throw new Refusal('supervisor_unavailable', `${path} cannot be opened: ${messageOf(error)}`, {
      next: 'Free some disk space, make it writable, or set SEATMUX_HOME to another folder.',
    });
  }
}

async function migrate(database: Database, path: string): Promise<void> {
  const format = (await database.one<{ user_version: number }>('PRAGMA user_version'))?.user_version ?? 0;
  if (format > currentFormat) {
    throw new Refusal(
      'supervisor_unavailable',
      `${path} is from a newer seatmux (format ${format}; this one reads up to ${currentFormat}). It was left untouched.`,
      { next: 'Upgrade seatmux, or set SEATMUX_HOME to another folder.' },
    );
  }
  await database.all('PRAGMA journal_mode = WAL');
  // In WAL mode, NORMAL survives any crash of the supervisor. Only a power cut can lose the last commits.
  await database.all('PRAGMA synchronous = NORMAL');
  for (const [index, sql] of migrations.entries()) {
    if (index >= format) await database.writeScript(`${sql}; PRAGMA user_version = ${index + 1};`);
  }
  await database.all('PRAGMA foreign_keys = ON');
}
