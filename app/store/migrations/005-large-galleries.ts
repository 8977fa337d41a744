export default `
-- A member's position is the order in which it joined. A gallery's epoch changes when it loses a member.
ALTER TABLE gallery_faces ADD COLUMN position INTEGER;
UPDATE gallery_faces SET position = numbered.position FROM (
  SELECT gallery_id, face_id, row_number() OVER (PARTITION BY gallery_id ORDER BY face_id) - 1 AS position FROM gallery_faces
) AS numbered WHERE (numbered.gallery_id, numbered.face_id) = (gallery_faces.gallery_id, gallery_faces.face_id);
CREATE INDEX gallery_faces_in_order ON gallery_faces (gallery_id, position);

ALTER TABLE galleries ADD COLUMN size INTEGER NOT NULL DEFAULT 0;
ALTER TABLE galleries ADD COLUMN joined INTEGER NOT NULL DEFAULT 0;
ALTER TABLE galleries ADD COLUMN epoch INTEGER NOT NULL DEFAULT 0;
UPDATE galleries SET (size, joined) = (SELECT count(*), count(*) FROM gallery_faces WHERE gallery_id = galleries.id);

-- A large gallery's embeddings in 8 bits, for a run of positions. It is made again from the embeddings when it is missing.
CREATE TABLE code_blocks (
  gallery_id INTEGER NOT NULL REFERENCES galleries ON DELETE CASCADE,
  tower TEXT NOT NULL,
  block INTEGER NOT NULL,
  rounding REAL NOT NULL,
  positions BLOB NOT NULL,
  faces BLOB NOT NULL,
  crowds BLOB NOT NULL,
  steps BLOB NOT NULL,
  codes BLOB NOT NULL,
  UNIQUE (gallery_id, tower, block)
) STRICT;

CREATE TRIGGER member_joins AFTER INSERT ON gallery_faces BEGIN
  UPDATE gallery_faces SET position = (SELECT joined FROM galleries WHERE id = new.gallery_id)
    WHERE gallery_id = new.gallery_id AND face_id = new.face_id;
  UPDATE galleries SET size = size + 1, joined = joined + 1 WHERE id = new.gallery_id;
END;

CREATE TRIGGER member_leaves AFTER DELETE ON gallery_faces BEGIN
  UPDATE galleries SET size = size - 1, epoch = random() >> 16 WHERE id = old.gallery_id;
  DELETE FROM code_blocks WHERE gallery_id = old.gallery_id;
END;

-- A search of a large gallery covers the positions below "through". It has a row for exactly those of them that score at
-- least its floor, which are at least "depth" many. The others are unlisted.
ALTER TABLE searches ADD COLUMN through INTEGER;
ALTER TABLE searches ADD COLUMN floor REAL;
ALTER TABLE searches ADD COLUMN depth INTEGER NOT NULL DEFAULT 0;
ALTER TABLE searches ADD COLUMN unlisted INTEGER NOT NULL DEFAULT 0;

-- How many of an import's receipts have each status. An empty one waits.
CREATE TABLE tallies (
  import_id INTEGER NOT NULL,
  status TEXT NOT NULL,
  files INTEGER NOT NULL,
  PRIMARY KEY (import_id, status)
) STRICT, WITHOUT ROWID;
INSERT INTO tallies SELECT import_id, coalesce(status, ''), count(*) FROM receipts GROUP BY 1, 2;

CREATE TRIGGER receipt_added AFTER INSERT ON receipts BEGIN
  INSERT INTO tallies VALUES (new.import_id, coalesce(new.status, ''), 1) ON CONFLICT DO UPDATE SET files = files + 1;
END;

CREATE TRIGGER receipt_settled AFTER UPDATE OF status ON receipts BEGIN
  UPDATE tallies SET files = files - 1 WHERE import_id = old.import_id AND status = coalesce(old.status, '');
  INSERT INTO tallies VALUES (new.import_id, coalesce(new.status, ''), 1) ON CONFLICT DO UPDATE SET files = files + 1;
END;

CREATE TRIGGER receipt_removed AFTER DELETE ON receipts BEGIN
  UPDATE tallies SET files = files - 1 WHERE import_id = old.import_id AND status = coalesce(old.status, '');
END;

CREATE TRIGGER import_removed AFTER DELETE ON imports BEGIN
  DELETE FROM tallies WHERE import_id = old.id;
END;
`;
