import { messageOf, Refusal } from '../protocol/refusal.ts';
import { Database } from './sqlite.ts';

/** Format N is the first N of these. A released one never changes: add the next, with a fixture in fixtures/formats. */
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
];

export const currentFormat = migrations.length;

export async function openHistory(path: string): Promise<Database> {
  let database: Database | undefined;
  try {
    database = await Database.open(path);
    await migrate(database, path);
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
  // In WAL mode this survives any crash of ours. Only a power cut can lose the last commits.
  await database.all('PRAGMA synchronous = NORMAL');
  for (const [index, sql] of migrations.entries()) {
    if (index >= format) await database.writeScript(`${sql}; PRAGMA user_version = ${index + 1};`);
  }
  await database.all('PRAGMA foreign_keys = ON');
}
