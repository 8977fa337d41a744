export default `
CREATE TABLE cases (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;

CREATE TABLE galleries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  role TEXT NOT NULL CHECK (role IN ('id', 'spot')),
  name TEXT NOT NULL,
  UNIQUE (case_id, name)
) STRICT;

-- The bytes are in the workspace's originals folder. Width and height are those of the upright image.
CREATE TABLE originals (
  sha256 TEXT PRIMARY KEY,
  bytes INTEGER NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  caveat TEXT
) STRICT, WITHOUT ROWID;

-- The name under which a case first received an original. Receipts keep the later ones.
CREATE TABLE case_files (
  case_id INTEGER NOT NULL REFERENCES cases ON DELETE CASCADE,
  sha256 TEXT NOT NULL REFERENCES originals,
  file TEXT NOT NULL,
  PRIMARY KEY (case_id, sha256)
) STRICT, WITHOUT ROWID;

-- One run of one detector over one original, recorded also when it found no face.
CREATE TABLE detections (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  sha256 TEXT NOT NULL REFERENCES originals ON DELETE CASCADE,
  detector TEXT NOT NULL,
  UNIQUE (sha256, detector)
) STRICT;

CREATE TABLE faces (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  detection_id INTEGER NOT NULL REFERENCES detections ON DELETE CASCADE,
  box TEXT NOT NULL,
  landmarks TEXT NOT NULL,
  confidence REAL NOT NULL
) STRICT;
CREATE INDEX faces_by_detection ON faces (detection_id);

CREATE TABLE thumbnails (
  face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
  jpeg BLOB NOT NULL
) STRICT;

-- Little-endian 32-bit floats of length 1, under the key of the tower that made them.
CREATE TABLE embeddings (
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  tower TEXT NOT NULL,
  vector BLOB NOT NULL,
  UNIQUE (face_id, tower)
) STRICT;

-- Of an ID photo with several faces, the main one stands here, undecided, until a user picks.
CREATE TABLE gallery_faces (
  gallery_id INTEGER NOT NULL REFERENCES galleries ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  undecided INTEGER NOT NULL,
  PRIMARY KEY (gallery_id, face_id)
) STRICT, WITHOUT ROWID;

-- The runner is the process at work on it: "<process id> <random>". A problem is why it last stopped early.
CREATE TABLE imports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  gallery_id INTEGER NOT NULL REFERENCES galleries ON DELETE CASCADE,
  runner TEXT,
  problem TEXT,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;
CREATE INDEX imports_by_gallery ON imports (gallery_id);

-- The status is null until the file has been looked at. A pasted file waits in the inbox under its key.
CREATE TABLE receipts (
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  position INTEGER NOT NULL,
  file TEXT NOT NULL,
  inbox_key TEXT,
  status TEXT,
  faces INTEGER NOT NULL DEFAULT 0,
  reason TEXT,
  detection_id INTEGER REFERENCES detections,
  PRIMARY KEY (import_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX receipts_by_status ON receipts (import_id, status);

-- A model as it was when it made a search's scores, so that they keep their meaning without it.
CREATE TABLE models (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  id_tower TEXT NOT NULL,
  spot_tower TEXT NOT NULL,
  calibration TEXT NOT NULL,
  UNIQUE (name, id_tower, spot_tower, calibration)
) STRICT;

-- With an import, the faces that it found are searched instead of the whole gallery.
CREATE TABLE searches (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  gallery_id INTEGER NOT NULL REFERENCES galleries ON DELETE CASCADE,
  import_id INTEGER REFERENCES imports,
  probe_face_id INTEGER NOT NULL REFERENCES faces,
  model_id INTEGER NOT NULL REFERENCES models,
  faces INTEGER NOT NULL DEFAULT 0,
  standing_out INTEGER NOT NULL DEFAULT 0,
  baseline TEXT NOT NULL DEFAULT 'null',
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;
CREATE INDEX searches_by_gallery ON searches (gallery_id);

CREATE TABLE scores (
  search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  score REAL NOT NULL,
  PRIMARY KEY (search_id, face_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX scores_by_rank ON scores (search_id, score DESC, face_id);
`;
