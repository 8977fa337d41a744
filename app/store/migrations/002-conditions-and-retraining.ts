export default `
-- Made with a face's first embedding, so embeddings from before are made again when they are next needed.
CREATE TABLE conditions (
  face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
  covering TEXT NOT NULL,
  sharpness REAL NOT NULL,
  eye_distance REAL NOT NULL,
  turn REAL NOT NULL
) STRICT;
DELETE FROM embeddings;
CREATE INDEX gallery_faces_by_face ON gallery_faces (face_id);

-- A search freezes each face's crowd, and what each crowd showed. One made without crowds keeps its scores alone.
ALTER TABLE scores ADD COLUMN crowd TEXT NOT NULL DEFAULT 'clear';
ALTER TABLE searches ADD COLUMN unsuitable INTEGER NOT NULL DEFAULT 0;
ALTER TABLE searches RENAME COLUMN baseline TO rating;
UPDATE searches SET rating = 'null', standing_out = 0;
INSERT OR IGNORE INTO models (name, id_tower, spot_tower, calibration) SELECT name, id_tower, spot_tower, 'null' FROM models;
UPDATE searches SET model_id = (
  SELECT bare.id FROM models AS bare JOIN models AS own USING (name, id_tower, spot_tower)
  WHERE own.id = model_id AND bare.calibration = 'null');
DELETE FROM models WHERE calibration != 'null';

-- The side is set by the first retraining that sees the face, and then holds.
CREATE TABLE training_faces (
  face_id INTEGER PRIMARY KEY REFERENCES faces ON DELETE CASCADE,
  file TEXT NOT NULL,
  side TEXT CHECK (side IN ('training', 'held'))
) STRICT;


-- A pair is checked once somebody has looked at both faces in Likeness. With no label, it is set aside.
CREATE TABLE training_pairs (
  id_face INTEGER NOT NULL REFERENCES training_faces ON DELETE CASCADE,
  spot_face INTEGER NOT NULL REFERENCES training_faces ON DELETE CASCADE,
  label TEXT CHECK (label IN ('same', 'different')),
  checked INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL,
  PRIMARY KEY (id_face, spot_face)
) STRICT, WITHOUT ROWID;
CREATE INDEX training_pairs_by_spot ON training_pairs (spot_face);

-- The plan freezes the faces and the recipe. A request is what the runner is to do after its step: pause or cancel.
CREATE TABLE retrainings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  preset TEXT NOT NULL,
  base TEXT NOT NULL,
  plan TEXT NOT NULL,
  runner TEXT,
  request TEXT,
  problem TEXT,
  progress TEXT NOT NULL,
  outcome TEXT NOT NULL DEFAULT 'null',
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL
) STRICT;

-- The latest one that is not rolled back names the model in use.
CREATE TABLE promotions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  model TEXT NOT NULL,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL,
  rolled_back_at TEXT,
  rolled_back_by TEXT
) STRICT;
`;
