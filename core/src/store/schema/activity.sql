CREATE TABLE conversations (id TEXT PRIMARY KEY, seen_at INTEGER NOT NULL, value TEXT NOT NULL) STRICT;

-- `words` is what a search looks through, in lower case.
CREATE TABLE turns (
  id INTEGER PRIMARY KEY,
  conversation TEXT NOT NULL,
  task TEXT,
  flagged INTEGER NOT NULL DEFAULT 0,
  excuse TEXT,
  words TEXT NOT NULL,
  value TEXT NOT NULL
) STRICT;
CREATE INDEX turns_by_conversation ON turns (conversation);

CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  turn INTEGER NOT NULL,
  key TEXT NOT NULL,
  weighs INTEGER NOT NULL,
  words TEXT NOT NULL,
  value TEXT NOT NULL
) STRICT;
CREATE INDEX calls_by_turn ON calls (turn, key);
