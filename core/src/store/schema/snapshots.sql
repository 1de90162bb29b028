-- Ids are never used again, since people note them down.
CREATE TABLE snapshots (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  tree BLOB NOT NULL,
  files INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  cause TEXT NOT NULL,
  name TEXT,
  task TEXT,
  conversation TEXT,
  turn INTEGER,
  branch TEXT,
  git_commit TEXT,
  source TEXT
) STRICT;

-- Each row is a stretch of changes that are one task's own.
CREATE TABLE work (
  id INTEGER PRIMARY KEY,
  task TEXT NOT NULL,
  at INTEGER NOT NULL,
  before BLOB NOT NULL,
  after BLOB,
  until INTEGER,
  taken_back INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX work_by_task ON work (task);

CREATE TABLE restores (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  journal BLOB NOT NULL,
  saved INTEGER,
  stage TEXT NOT NULL,
  detail TEXT NOT NULL
) STRICT;
