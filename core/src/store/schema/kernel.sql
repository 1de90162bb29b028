CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  task TEXT,
  conversation TEXT,
  summary TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_task ON events (task) WHERE task IS NOT NULL;
CREATE INDEX events_by_conversation ON events (conversation) WHERE conversation IS NOT NULL;

CREATE TABLE runs (id INTEGER PRIMARY KEY, run TEXT NOT NULL) STRICT;
CREATE TABLE evidence (
  task TEXT NOT NULL,
  run INTEGER NOT NULL,
  PRIMARY KEY (task, run)
) STRICT, WITHOUT ROWID;

CREATE TABLE requests (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  cause TEXT NOT NULL,
  task TEXT,
  conversation TEXT,
  reason TEXT NOT NULL,
  detail TEXT NOT NULL,
  state TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  answered_at INTEGER,
  note TEXT
) STRICT;
CREATE UNIQUE INDEX open_requests ON requests (kind, cause) WHERE state = 'open';

CREATE TABLE notices (
  id INTEGER PRIMARY KEY,
  request INTEGER UNIQUE,
  conversation TEXT,
  text TEXT NOT NULL,
  delivered_at INTEGER
) STRICT;
CREATE INDEX queued_notices ON notices (id) WHERE delivered_at IS NULL;

CREATE TABLE receipts (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE writers (
  conversation TEXT NOT NULL,
  call TEXT NOT NULL,
  since INTEGER NOT NULL,
  PRIMARY KEY (conversation, call)
) STRICT, WITHOUT ROWID;
