export default `
-- An import from a seat names paths on that seat, so it also counts as arrived. Its files wait in the inbox.
ALTER TABLE imports ADD COLUMN sent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE receipts ADD COLUMN upload TEXT;
CREATE INDEX receipts_by_upload ON receipts (upload) WHERE upload IS NOT NULL;

-- Counts the changes within a case, so that a seat does not read its screen again for another case's.
ALTER TABLE cases ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- A member that leaves outdates only its own block of codes, of 65,536 positions.
DROP TRIGGER member_leaves;
CREATE TRIGGER member_leaves AFTER DELETE ON gallery_faces BEGIN
  UPDATE galleries SET size = size - 1, epoch = random() >> 16 WHERE id = old.gallery_id;
  DELETE FROM code_blocks WHERE gallery_id = old.gallery_id AND block = old.position / 65536;
END;
`;
