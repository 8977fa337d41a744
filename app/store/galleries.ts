import type { Role } from '../domain/faces.ts';
import type { Gallery, Page } from '../domain/records.ts';
import type { Database } from './database.ts';

const SELECT = `
  SELECT id, case_id AS caseId, role, name, (SELECT count(*) FROM gallery_faces WHERE gallery_id = galleries.id) AS faces
  FROM galleries`;

const MEMBERS = 'SELECT face_id AS faceId, undecided FROM gallery_faces WHERE gallery_id = ?';
const OF_ORIGINAL =
  'face_id IN (SELECT faces.id FROM faces JOIN detections ON detections.id = detection_id WHERE sha256 = ?)';

export interface Member {
  faceId: number;
  undecided: 0 | 1;
}

export const galleryRepository = (db: Database) => ({
  list: (caseId: number) => db.all<Gallery>(`${SELECT} WHERE case_id = ? ORDER BY id`, caseId),

  get: (id: number) => db.get<Gallery>(`${SELECT} WHERE id = ?`, id),

  caseOf: (id: number) => db.get<{ id: number }>('SELECT case_id AS id FROM galleries WHERE id = ?', id)?.id,

  add: (caseId: number, role: Role, name: string) =>
    db.run('INSERT INTO galleries (case_id, role, name) VALUES (?, ?, ?)', caseId, role, name),

  rename(id: number, name: string): void {
    db.run('UPDATE galleries SET name = ? WHERE id = ?', name, id);
  },

  members: (id: number, { offset, limit }: Page) =>
    db.all<Member>(`${MEMBERS} ORDER BY face_id LIMIT ? OFFSET ?`, id, limit, offset),

  membersFrom: (id: number, sha256: string) => db.all<Member>(`${MEMBERS} AND ${OF_ORIGINAL}`, id, sha256),

  /** Makes these the faces by which an original stands in the gallery. */
  setMembers(id: number, sha256: string, faceIds: number[], undecided: boolean): void {
    db.run(`DELETE FROM gallery_faces WHERE gallery_id = ? AND ${OF_ORIGINAL}`, id, sha256);
    for (const faceId of faceIds) db.run('INSERT INTO gallery_faces VALUES (?, ?, ?)', id, faceId, Number(undecided));
  },
});
