export default `
-- The clock offset is in seconds, and null if nobody has said. The span is the part of each video to search.
ALTER TABLE imports ADD COLUMN exhibit TEXT NOT NULL DEFAULT '';
ALTER TABLE imports ADD COLUMN camera TEXT NOT NULL DEFAULT '';
ALTER TABLE imports ADD COLUMN clock_offset INTEGER;
ALTER TABLE imports ADD COLUMN span_start REAL NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN span_end REAL NOT NULL DEFAULT 1e10;

-- One that arrived in an exported case names paths on another machine, which are never read here.
ALTER TABLE imports ADD COLUMN arrived INTEGER NOT NULL DEFAULT 0;
UPDATE imports SET arrived = 1 WHERE id NOT IN (SELECT ids ->> 'import' FROM audit WHERE action = 'import');

-- An entry is a name inside the file, and its chain is its number at each level of ZIP file, as JSON.
-- A roster gives a row and a subject. A partial file was not read whole.
ALTER TABLE receipts ADD COLUMN entry TEXT;
ALTER TABLE receipts ADD COLUMN chain TEXT;
ALTER TABLE receipts ADD COLUMN sheet_row INTEGER;
ALTER TABLE receipts ADD COLUMN subject TEXT;
ALTER TABLE receipts ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;
UPDATE receipts SET partial = 1 WHERE detection_id IN (
  SELECT id FROM detections JOIN originals USING (sha256) WHERE caveat IS NOT NULL);
CREATE INDEX receipts_by_file ON receipts (file, entry);
CREATE INDEX receipts_short ON receipts (import_id) WHERE faces = 0 OR partial;

-- Where only a file's first page was read, its next import reads them all.
UPDATE detections SET detector = detector || ' first page' WHERE sha256 IN (
  SELECT sha256 FROM originals WHERE caveat LIKE 'Only the first of its %');

-- A ghost is an ID document's smaller copy of its portrait.
ALTER TABLE faces ADD COLUMN ghost INTEGER NOT NULL DEFAULT 0;
CREATE INDEX subject_faces_by_face ON subject_faces (face_id);

-- For a face on one of a file's pages or frames. The picture is that page or frame as a PNG, kept among the originals
-- under its SHA-256, and the boxes are those of all the faces in it. In a video, the face is the best of its track.
CREATE TABLE places (
  face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
  picture TEXT NOT NULL,
  width INTEGER NOT NULL,
  height INTEGER NOT NULL,
  boxes TEXT NOT NULL,
  taken_at TEXT,
  page INTEGER,
  stream INTEGER,
  frame INTEGER,
  seconds REAL,
  first_seen REAL,
  last_seen REAL,
  sightings INTEGER,
  length REAL,
  first_frame INTEGER,
  last_frame INTEGER
) STRICT;

-- A track's other frames. A combined one is the aligned crop as a PNG, and counts towards the track's embedding.
-- The others are the whole scene around the best frame, as small JPEGs.
CREATE TABLE track_frames (
  face_id INTEGER NOT NULL REFERENCES faces ON DELETE CASCADE,
  position INTEGER NOT NULL,
  combined INTEGER NOT NULL,
  seconds REAL NOT NULL,
  image BLOB NOT NULL,
  UNIQUE (face_id, position)
) STRICT;

-- The parts of a video that have been searched. As an original, it has a width and a height of 0.
CREATE TABLE stretches (
  detection_id INTEGER NOT NULL REFERENCES detections ON DELETE CASCADE,
  stream INTEGER NOT NULL,
  span_start REAL NOT NULL,
  span_end REAL NOT NULL,
  first_frame REAL,
  last_frame REAL,
  damaged INTEGER NOT NULL,
  PRIMARY KEY (detection_id, stream, span_start)
) STRICT, WITHOUT ROWID;
`;
