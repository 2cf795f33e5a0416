-- Times are Unix milliseconds, and 0 means never.

CREATE TABLE meta (key TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;

CREATE TABLE repos (
  id             INTEGER PRIMARY KEY,
  host           TEXT NOT NULL COLLATE NOCASE,
  github_id      INTEGER NOT NULL,
  name           TEXT NOT NULL,
  url            TEXT NOT NULL DEFAULT '',
  default_branch TEXT NOT NULL DEFAULT '',
  viewer         TEXT NOT NULL DEFAULT '',
  rerun          TEXT NOT NULL DEFAULT 'unknown',
  generation     INTEGER NOT NULL DEFAULT 1, -- rises with every change that an analysis could see
  state          TEXT NOT NULL DEFAULT '{}', -- JSON: how far the sync has come
  UNIQUE (host, github_id)
) STRICT;

-- Every name that a repository has had.
CREATE TABLE repo_names (
  host TEXT NOT NULL COLLATE NOCASE,
  name TEXT NOT NULL COLLATE NOCASE,
  repo INTEGER NOT NULL REFERENCES repos,
  PRIMARY KEY (host, name)
) STRICT;

-- The mirror.

CREATE TABLE runs (
  repo        INTEGER NOT NULL,
  id          INTEGER NOT NULL,
  attempt     INTEGER NOT NULL,
  workflow_id INTEGER NOT NULL,
  workflow    TEXT NOT NULL,
  event       TEXT NOT NULL,
  branch      TEXT NOT NULL,
  fork        TEXT NOT NULL,
  sha         TEXT NOT NULL,
  status      TEXT NOT NULL,
  conclusion  TEXT NOT NULL,
  created     INTEGER NOT NULL,
  started     INTEGER NOT NULL,
  updated     INTEGER NOT NULL,
  pull        INTEGER NOT NULL,
  base        TEXT NOT NULL,
  gone        INTEGER NOT NULL DEFAULT 0,
  jobs_read   INTEGER NOT NULL DEFAULT 0, -- the last attempt whose jobs are stored
  inspected   INTEGER NOT NULL DEFAULT 0, -- the last attempt whose failures were all read
  PRIMARY KEY (repo, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_by_age ON runs (repo, created, id);
CREATE INDEX runs_unfinished ON runs (repo) WHERE status <> 'completed' AND NOT gone;
CREATE INDEX runs_uninspected ON runs (repo, created) WHERE inspected < attempt AND NOT gone
  AND (attempt > 1 OR conclusion IN ('failure', 'timed_out', 'startup_failure', 'cancelled'));

CREATE TABLE jobs (
  repo       INTEGER NOT NULL,
  run        INTEGER NOT NULL,
  id         INTEGER NOT NULL,
  attempt    INTEGER NOT NULL,
  name       TEXT NOT NULL,
  conclusion TEXT NOT NULL,
  step       TEXT NOT NULL,
  started    INTEGER NOT NULL,
  completed  INTEGER NOT NULL,
  diagnosis  TEXT,                       -- JSON
  lack       TEXT NOT NULL DEFAULT '',   -- what is wrong with its log
  tries      INTEGER NOT NULL DEFAULT 0, -- at a log that was not there
  PRIMARY KEY (repo, run, id),
  FOREIGN KEY (repo, run) REFERENCES runs ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX jobs_lacking ON jobs (repo, lack) WHERE lack <> '';

CREATE TABLE logs (
  repo      INTEGER NOT NULL,
  job       INTEGER NOT NULL,
  completed INTEGER NOT NULL,
  size      INTEGER NOT NULL,
  gzip      BLOB NOT NULL,
  UNIQUE (repo, job)
) STRICT;
CREATE INDEX logs_by_age ON logs (completed, size);

-- What was read from a run's artifacts.
CREATE TABLE run_notes (
  repo_id INTEGER NOT NULL,
  run_id  INTEGER NOT NULL,
  kind    TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  data    TEXT NOT NULL, -- JSON
  PRIMARY KEY (repo_id, run_id, kind),
  FOREIGN KEY (repo_id, run_id) REFERENCES runs ON DELETE CASCADE
) STRICT;

CREATE TABLE pulls (
  repo   INTEGER NOT NULL,
  number INTEGER NOT NULL,
  open   INTEGER NOT NULL,
  base   TEXT NOT NULL,
  files  TEXT NOT NULL, -- JSON; null when unread
  PRIMARY KEY (repo, number)
) STRICT;

CREATE TABLE issues (
  repo    INTEGER NOT NULL,
  number  INTEGER NOT NULL,
  open    INTEGER NOT NULL,
  version TEXT NOT NULL, -- of the list entry that the thread was read for; empty when the read failed
  cited   TEXT NOT NULL, -- JSON: run ids
  issue   TEXT NOT NULL, -- JSON
  PRIMARY KEY (repo, number)
) STRICT;

CREATE TABLE people (
  repo    INTEGER NOT NULL,
  login   TEXT NOT NULL,
  triager INTEGER, -- null when GitHub would not say
  checked INTEGER NOT NULL,
  PRIMARY KEY (repo, login)
) STRICT;

CREATE TABLE replies (url TEXT PRIMARY KEY, etag TEXT NOT NULL, stored INTEGER NOT NULL, gzip BLOB NOT NULL) STRICT;

CREATE TABLE analyses (repo INTEGER PRIMARY KEY, key TEXT NOT NULL, data BLOB NOT NULL) STRICT;

-- What the person did. No sync can bring it back, so nothing ever deletes it.

CREATE TABLE actions (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  repo    INTEGER NOT NULL REFERENCES repos,
  kind    TEXT NOT NULL,
  key     TEXT NOT NULL, -- equal for doubles
  owner   TEXT NOT NULL, -- the process that sends it
  by      TEXT NOT NULL,
  at      INTEGER NOT NULL,
  due     INTEGER NOT NULL, -- the end of the undo wait, then the time of sending
  begun   INTEGER NOT NULL DEFAULT 0, -- something may have left, so it cannot be undone
  status  TEXT NOT NULL,
  reason  TEXT NOT NULL DEFAULT '',
  detail  TEXT NOT NULL DEFAULT '',
  outcome TEXT NOT NULL DEFAULT '',
  intent  TEXT NOT NULL, -- JSON
  steps   TEXT NOT NULL  -- JSON
) STRICT;
-- No double beside an action that is under way, or that must never happen twice.
CREATE UNIQUE INDEX actions_once ON actions (repo, key) WHERE status IN ('queued', 'sending')
  OR status = 'unknown' AND kind IN ('rekick', 'comment', 'file_issue')
  OR status = 'sent' AND kind IN ('rekick', 'file_issue');

CREATE TABLE seen (key TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;
