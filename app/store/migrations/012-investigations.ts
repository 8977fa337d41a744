export default `
-- Who authorised a case's searches, on which day, and under which reference. A search keeps what held then, as JSON.
ALTER TABLE cases ADD COLUMN authorised_by TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN authorised_on TEXT;
ALTER TABLE cases ADD COLUMN authority TEXT NOT NULL DEFAULT '';
ALTER TABLE searches ADD COLUMN authorisation TEXT NOT NULL DEFAULT 'null';
ALTER TABLE policy ADD COLUMN require_authorisation INTEGER NOT NULL DEFAULT 0;
-- What erased work still counts for in a usage report.
CREATE TABLE erased_usage (
  day TEXT NOT NULL,
  measure TEXT NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (day, measure)
) STRICT, WITHOUT ROWID;

-- For a file that states no time: what its camera's clock showed, at the start if it is a video.
ALTER TABLE case_files ADD COLUMN typed_time TEXT;
ALTER TABLE case_files ADD COLUMN typed_at TEXT;
ALTER TABLE case_files ADD COLUMN typed_by TEXT;
CREATE INDEX case_files_with_typed_time ON case_files (case_id, typed_at) WHERE typed_time IS NOT NULL;
-- The two readings from which the clock offset was worked out, if it was.
ALTER TABLE imports ADD COLUMN clock_showed TEXT;
ALTER TABLE imports ADD COLUMN true_time TEXT;

-- Many subjects' searches that were one act.
CREATE TABLE batches (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;
ALTER TABLE searches ADD COLUMN batch_id INTEGER REFERENCES batches;
CREATE INDEX searches_by_batch ON searches (batch_id) WHERE batch_id IS NOT NULL;

-- A search on footage is made with a spot. It leaves out that person's known sightings, and the faces beside the probes.
ALTER TABLE searches ADD COLUMN on_footage INTEGER NOT NULL DEFAULT 0;
CREATE TABLE search_exclusions (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  PRIMARY KEY (search_id, face_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX search_exclusions_by_face ON search_exclusions (face_id);

-- A case whose spots are grouped into people. It is stale while the counts on their cards may be behind.
CREATE TABLE groupings (
  case_id INTEGER PRIMARY KEY REFERENCES cases ON DELETE CASCADE,
  model TEXT NOT NULL,
  stale INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;
-- Two people who were both sorted by hand are never joined unasked.
CREATE TABLE people (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  by_hand INTEGER NOT NULL DEFAULT 0,
  exhibits INTEGER NOT NULL DEFAULT 0,
  sightings INTEGER NOT NULL DEFAULT 0,
  unsuitable INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX people_in_order ON people (case_id, unsuitable, exhibits DESC, sightings DESC);
-- The quality puts a person's best face first. It is 0 for one that is too poor to compare.
CREATE TABLE person_faces (
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  person_id INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
  quality REAL NOT NULL,
  PRIMARY KEY (face_id, case_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX person_faces_by_person ON person_faces (person_id, quality DESC);
CREATE INDEX person_faces_by_case ON person_faces (case_id);

CREATE TRIGGER sighting_leaves AFTER DELETE ON gallery_faces
WHEN (SELECT role FROM galleries WHERE id = old.gallery_id) = 'spot' BEGIN
  UPDATE groupings SET stale = 1 WHERE case_id = (SELECT case_id FROM galleries WHERE id = old.gallery_id);
  DELETE FROM person_faces WHERE face_id = old.face_id AND case_id = (SELECT case_id FROM galleries WHERE id = old.gallery_id)
  AND NOT EXISTS (SELECT 1 FROM gallery_faces JOIN galleries ON galleries.id = gallery_id
    WHERE face_id = old.face_id AND role = 'spot' AND galleries.case_id = person_faces.case_id);
END;
CREATE TRIGGER sighting_replaced AFTER UPDATE OF face_id ON gallery_faces
WHEN new.face_id != old.face_id AND (SELECT role FROM galleries WHERE id = old.gallery_id) = 'spot' BEGIN
  UPDATE OR REPLACE person_faces SET face_id = new.face_id
  WHERE face_id = old.face_id AND case_id = (SELECT case_id FROM galleries WHERE id = old.gallery_id);
  INSERT OR IGNORE INTO search_exclusions SELECT search_id, new.face_id FROM search_exclusions JOIN searches ON searches.id = search_id
  WHERE face_id = old.face_id AND gallery_id = old.gallery_id;
END;
CREATE TRIGGER exhibit_renamed AFTER UPDATE OF exhibit ON imports BEGIN
  UPDATE groupings SET stale = 1 WHERE case_id = (SELECT case_id FROM galleries WHERE id = new.gallery_id);
END;

-- A standing roster belongs to the workspace.
CREATE TABLE rosters (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;
CREATE TABLE roster_rights (
  roster_id INTEGER NOT NULL REFERENCES rosters ON DELETE CASCADE,
  account_id INTEGER NOT NULL REFERENCES accounts,
  may TEXT NOT NULL CHECK (may IN ('keep', 'search')),
  PRIMARY KEY (roster_id, account_id, may)
) STRICT, WITHOUT ROWID;
-- It names nobody, so that it outlasts their removal. The headings are those of the entries' fields, as a JSON list.
CREATE TABLE roster_versions (
  roster_id INTEGER NOT NULL REFERENCES rosters ON DELETE CASCADE,
  version INTEGER NOT NULL,
  entries INTEGER NOT NULL,
  added INTEGER NOT NULL,
  changed INTEGER NOT NULL,
  removed INTEGER NOT NULL,
  headings TEXT NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL,
  PRIMARY KEY (roster_id, version)
) STRICT, WITHOUT ROWID;
-- The key tells who is who from sheet to sheet. The last two columns hold the label and the fields in one spelling.
CREATE TABLE roster_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  roster_id INTEGER NOT NULL REFERENCES rosters ON DELETE CASCADE,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  reference TEXT,
  fields TEXT NOT NULL,
  label_key TEXT NOT NULL,
  field_keys TEXT NOT NULL,
  UNIQUE (roster_id, key)
) STRICT;
CREATE INDEX roster_entries_by_label ON roster_entries (roster_id, label_key);
-- A row for each face that an entry is searched by. The signature tells that its file need not be read again.
CREATE TABLE roster_photos (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  entry_id INTEGER NOT NULL REFERENCES roster_entries ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces,
  sha256 TEXT NOT NULL,
  file TEXT NOT NULL,
  signature TEXT
) STRICT;
CREATE INDEX roster_photos_by_entry ON roster_photos (entry_id);
CREATE INDEX roster_photos_by_face ON roster_photos (face_id);
CREATE INDEX roster_photos_by_original ON roster_photos (sha256);
-- The embeddings of a roster's photos, 4,096 photo ids to a block. A missing block is made again.
CREATE TABLE roster_blocks (
  roster_id INTEGER NOT NULL REFERENCES rosters ON DELETE CASCADE,
  block INTEGER NOT NULL,
  tower TEXT NOT NULL,
  photos BLOB NOT NULL,
  entries BLOB NOT NULL,
  crowds BLOB NOT NULL,
  vectors BLOB NOT NULL,
  UNIQUE (block, roster_id, tower)
) STRICT;
CREATE TRIGGER roster_photo_added AFTER INSERT ON roster_photos BEGIN
  DELETE FROM roster_blocks WHERE block = new.id / 4096;
END;
CREATE TRIGGER roster_photo_removed AFTER DELETE ON roster_photos BEGIN
  DELETE FROM roster_blocks WHERE block = old.id / 4096;
END;
-- The changes that a sheet would make, as JSON, until a keeper accepts or discards them, and the photos stored for them.
CREATE TABLE roster_drafts (
  roster_id INTEGER PRIMARY KEY REFERENCES rosters ON DELETE CASCADE,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL,
  changes TEXT NOT NULL
) STRICT;
CREATE TABLE roster_intake (
  sha256 TEXT NOT NULL,
  roster_id INTEGER NOT NULL REFERENCES rosters ON DELETE CASCADE,
  PRIMARY KEY (sha256, roster_id)
) STRICT, WITHOUT ROWID;

-- The roster that a search used, with its version, as JSON.
ALTER TABLE searches ADD COLUMN roster TEXT NOT NULL DEFAULT 'null';
-- An entry as a search lists it, or was made with it. Once its photo has left the roster, it is either kept or erased.
CREATE TABLE listed_entries (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  photo_id INTEGER REFERENCES roster_photos ON DELETE SET NULL,
  kept INTEGER NOT NULL,
  name TEXT NOT NULL,
  reference TEXT,
  fields TEXT NOT NULL,
  PRIMARY KEY (search_id, face_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX listed_entries_by_photo ON listed_entries (photo_id);
CREATE INDEX listed_entries_by_face ON listed_entries (face_id);
-- The scores of a search's entries that are gone. They keep the others' ranks.
CREATE TABLE absent_scores (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  score REAL NOT NULL
) STRICT;
CREATE INDEX absent_scores_by_search ON absent_scores (search_id, score);
`;
