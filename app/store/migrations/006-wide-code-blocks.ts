export default `
-- A block's codes lie value by value. It holds its members below the position "through", and is stored again as it grows.
DELETE FROM code_blocks;
ALTER TABLE code_blocks ADD COLUMN through INTEGER NOT NULL DEFAULT 0;
`;
