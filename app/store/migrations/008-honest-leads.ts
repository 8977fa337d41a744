export default `
-- The version of the rule by which a search's faces stand out, and what it took the face searched with for, as JSON.
ALTER TABLE searches ADD COLUMN rule INTEGER NOT NULL DEFAULT 1;
ALTER TABLE searches ADD COLUMN probe_state TEXT NOT NULL DEFAULT 'null';

-- Whether the last calibrated model to embed the face could not read it, and an ID photo's score against itself upside down.
ALTER TABLE conditions ADD COLUMN unreadable INTEGER;
ALTER TABLE conditions ADD COLUMN upside_down REAL;

-- What is done to a face's pixels before a model sees them, as JSON.
ALTER TABLE faces ADD COLUMN repairs TEXT;

-- How many frames a part of a video has, and how many of them were searched.
ALTER TABLE stretches ADD COLUMN frames INTEGER;
ALTER TABLE stretches ADD COLUMN searched INTEGER;

-- How a model did on the unit's own data, as JSON that names nobody. A search keeps a summary of the latest.
CREATE TABLE validations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  id_tower TEXT NOT NULL,
  spot_tower TEXT NOT NULL,
  findings TEXT NOT NULL
) STRICT;
ALTER TABLE searches ADD COLUMN validation TEXT NOT NULL DEFAULT 'null';
`;
