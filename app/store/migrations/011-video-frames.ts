export default `
-- Where a track's face is in each frame in which it was found, as JSON: [frame, x, y, width, height] for each.
ALTER TABLE places ADD COLUMN path TEXT;

-- How the player came by a face. It is null for one that was marked or corrected elsewhere.
ALTER TABLE markings ADD COLUMN kind TEXT CHECK (kind IN ('taken', 'taken and marked', 'found'));

-- The time of every frame of a stream, as the step from the one before, and its key frames, both as JSON.
-- It is made again where it is missing, and so stays behind when a case is exported.
CREATE TABLE frame_indexes (
  sha256 TEXT NOT NULL REFERENCES originals ON DELETE CASCADE,
  stream INTEGER NOT NULL,
  decoded INTEGER NOT NULL,
  steps TEXT NOT NULL,
  key_frames TEXT NOT NULL,
  UNIQUE (sha256, stream)
) STRICT;

-- Small JPEGs from all over a video, which its import keeps for scrubbing. They too stay behind.
CREATE TABLE overview_frames (
  sha256 TEXT NOT NULL REFERENCES originals ON DELETE CASCADE,
  stream INTEGER NOT NULL,
  frame INTEGER NOT NULL,
  image BLOB NOT NULL,
  UNIQUE (sha256, stream, frame)
) STRICT;
`;
