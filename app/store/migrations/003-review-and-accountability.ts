export default `
-- Roles are a JSON list. An account is never deleted, so that its name and number keep their meaning.
CREATE TABLE accounts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  roles TEXT NOT NULL,
  password TEXT NOT NULL,
  disabled INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  next_try_at INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Kept under the SHA-256 of the token. Times are in milliseconds.
CREATE TABLE sessions (
  token TEXT PRIMARY KEY,
  account_id INTEGER NOT NULL REFERENCES accounts,
  expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE members (
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  account_id INTEGER NOT NULL REFERENCES accounts,
  PRIMARY KEY (case_id, account_id)
) STRICT, WITHOUT ROWID;

-- One row. A sweep is due from an erasure's commit until its bytes have left the disk.
CREATE TABLE policy (require_details INTEGER NOT NULL, idle_minutes INTEGER NOT NULL, sweep_due INTEGER NOT NULL) STRICT;
INSERT INTO policy VALUES (0, 15, 0);

-- Each hash covers the entry and the hash before it. The actor is an account's number, or "os" and a user id.
CREATE TABLE audit (
  number INTEGER PRIMARY KEY AUTOINCREMENT,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  ids TEXT NOT NULL,
  hash TEXT NOT NULL
) STRICT;

ALTER TABLE cases ADD COLUMN reference TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN purpose TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN retain_until TEXT;
ALTER TABLE cases ADD COLUMN legal_hold INTEGER NOT NULL DEFAULT 0;
CREATE INDEX case_files_by_original ON case_files (sha256);
CREATE INDEX receipts_by_detection ON receipts (detection_id);
CREATE INDEX scores_by_face ON scores (face_id);

-- By the camera's own clock, as its EXIF data has it.
ALTER TABLE originals ADD COLUMN taken_at TEXT;

CREATE TABLE subjects (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  name TEXT NOT NULL,
  UNIQUE (case_id, name)
) STRICT;

CREATE TABLE subject_faces (
  subject_id INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  PRIMARY KEY (subject_id, face_id)
) STRICT, WITHOUT ROWID;

-- A search with a package number came from elsewhere to be reviewed, and has no scores.
ALTER TABLE searches ADD COLUMN app_version TEXT;
ALTER TABLE searches ADD COLUMN extended_at TEXT;
ALTER TABLE searches ADD COLUMN package TEXT;

-- Every face that a search was made with. The search's own probe is the one that stands for them.
CREATE TABLE search_probes (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces,
  PRIMARY KEY (search_id, face_id)
) STRICT, WITHOUT ROWID;
INSERT INTO search_probes SELECT id, probe_face_id FROM searches;

-- The leader is the better face under whose row this one is listed. One that is apart is in no group.
-- A fresh one joined after the search had last been looked at.
ALTER TABLE scores ADD COLUMN leader INTEGER;
ALTER TABLE scores ADD COLUMN apart INTEGER NOT NULL DEFAULT 0;
ALTER TABLE scores ADD COLUMN fresh INTEGER NOT NULL DEFAULT 0;
CREATE INDEX scores_by_leader ON scores (search_id, leader) WHERE leader IS NOT NULL;
CREATE INDEX fresh_scores ON scores (search_id) WHERE fresh;

-- Who has seen a search's scores, ranks or judgements.
CREATE TABLE exposures (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  person TEXT NOT NULL,
  PRIMARY KEY (search_id, person)
) STRICT, WITHOUT ROWID;

-- What a reviewer was given, in the order shown. Of a blind one, nothing is revealed until all are judged.
CREATE TABLE assignments (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  reviewer TEXT NOT NULL,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  position INTEGER NOT NULL,
  blind INTEGER NOT NULL,
  PRIMARY KEY (search_id, reviewer, face_id)
) STRICT, WITHOUT ROWID;

-- Never changed: a reviewer's later judgement of the same face supersedes their earlier one.
CREATE TABLE judgements (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  outcome TEXT NOT NULL CHECK (outcome IN ('potential', 'none', 'inconclusive', 'unsuitable')),
  features TEXT NOT NULL,
  notes TEXT NOT NULL,
  saw_list INTEGER NOT NULL,
  independent INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;
CREATE INDEX judgements_by_search ON judgements (search_id, face_id);

-- How one side of a comparison was shown. The face is the candidate's, whichever side was adjusted.
CREATE TABLE adjustments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  role TEXT NOT NULL,
  settings TEXT NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;

-- Landmarks set by hand, on the side that the role names, and what that did to the rank of the face.
CREATE TABLE corrections (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  role TEXT NOT NULL,
  rank_before INTEGER,
  rank_after INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;

-- The faces that went out in a review package, whose review is taken back once.
CREATE TABLE packages (
  package TEXT NOT NULL,
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  position INTEGER NOT NULL,
  PRIMARY KEY (package, position)
) STRICT, WITHOUT ROWID;

-- Peer-reviewed pairs that wait for an admin to take them into the training set.
CREATE TABLE offers (
  id_face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  spot_face INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  label TEXT NOT NULL,
  PRIMARY KEY (id_face, spot_face)
) STRICT, WITHOUT ROWID;
`;
