/** The number of the database's migrations. Exported files and backups carry it too. */
export const SCHEMA = 12;
