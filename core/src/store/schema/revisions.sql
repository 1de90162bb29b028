-- `content` is compressed, and stands between the first `head` and the last `tail` bytes of the
-- revision `base`. A file that was missing has no digest.
CREATE TABLE revisions (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  path TEXT NOT NULL,
  author TEXT NOT NULL,
  conversation TEXT,
  summary TEXT NOT NULL,
  damage TEXT,
  digest BLOB,
  through_ballast INTEGER NOT NULL,
  traces TEXT NOT NULL,
  base INTEGER REFERENCES revisions,
  head INTEGER NOT NULL,
  tail INTEGER NOT NULL,
  content BLOB NOT NULL
) STRICT;
