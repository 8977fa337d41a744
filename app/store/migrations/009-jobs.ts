export default `
-- Long work that is under way, or that stopped and can go on. A finished job has no row.
-- The lease names a file that its runner keeps locked. The note is what a job leaves for its next run, should this one die.
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  target INTEGER,
  input TEXT NOT NULL,
  lease TEXT,
  stop_asked INTEGER NOT NULL DEFAULT 0,
  progress TEXT NOT NULL DEFAULT 'null',
  note TEXT NOT NULL DEFAULT 'null',
  problem TEXT,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;

ALTER TABLE imports DROP COLUMN runner;
ALTER TABLE retrainings DROP COLUMN runner;

-- Counts the changes that other clients should show.
ALTER TABLE policy ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
`;
