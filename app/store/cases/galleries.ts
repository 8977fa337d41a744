import type { Gallery } from '../../domain/cases/records.ts';
import type { Role } from '../../domain/faces/faces.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Page } from '../../domain/shared/records.ts';
import type { Database } from '../shared/database.ts';
import { WITH_IMAGE } from './faces.ts';
import { agreedOffsetSql } from './origins.ts';
import { timeSql } from './times.ts';

const SELECT = 'SELECT id, case_id AS caseId, role, name, size AS faces FROM galleries';

const MEMBERS = 'SELECT face_id AS faceId, undecided FROM gallery_faces WHERE gallery_id = ?';
const CASE = '(SELECT case_id FROM galleries WHERE id = @id)';
const CLOCK_OFFSET = agreedOffsetSql(CASE, 'detections.sha256');
const TIME = timeSql(CASE);
/** No user can give this name. Its gallery has no members, and ties a case's searches of standing rosters to it. */
const FOR_ROSTERS = '';
const OF_ORIGINAL =
  'face_id IN (SELECT faces.id FROM faces JOIN detections ON detections.id = detection_id WHERE sha256 = ? AND detection_id != ?)';

export interface Member {
  faceId: number;
  undecided: 0 | 1;
}

export const galleryRepository = (db: Database) => ({
  list: (caseId: number) =>
    db.all<Gallery>(`${SELECT} WHERE case_id = ? AND name != ? ORDER BY id`, caseId, FOR_ROSTERS),

  forRosters(caseId: number): number {
    return (
      db.get<Gallery>(`${SELECT} WHERE case_id = ? AND name = ?`, caseId, FOR_ROSTERS)?.id ??
      this.add(caseId, 'id', FOR_ROSTERS)
    );
  },

  get: (id: number) => db.get<Gallery>(`${SELECT} WHERE id = ?`, id),

  caseOf: (id: number) => db.get<{ id: number }>('SELECT case_id AS id FROM galleries WHERE id = ?', id)?.id,

  add: (caseId: number, role: Role, name: string) =>
    db.run('INSERT INTO galleries (case_id, role, name) VALUES (?, ?, ?)', caseId, role, name),

  rename(id: number, name: string): void {
    db.run('UPDATE galleries SET name = ? WHERE id = ?', name, id);
  },

  members: (id: number, { offset, limit }: Page) =>
    db.all<Member>(
      // Where no member has left, a page's first position is known without counting up to it.
      `SELECT face_id AS faceId, undecided FROM gallery_faces WHERE gallery_id = @id
       AND position >= (SELECT iif(size = joined, @offset, 0) FROM galleries WHERE id = @id) ORDER BY position
       LIMIT @limit OFFSET (SELECT iif(size = joined, 0, @offset) FROM galleries WHERE id = @id)`,
      { id, limit, offset },
    ),

  memberAt: (id: number, position: number) =>
    db.get<Member>(
      'SELECT face_id AS faceId, undecided FROM gallery_faces INDEXED BY gallery_faces_in_order WHERE gallery_id = ? AND position = ?',
      id,
      position,
    ),

  /** In seconds, and corrected where the clock offset is known. */
  timesBetween: (id: number, from: number, to: number) =>
    db.all<{ position: number; seconds: number | null; isInstant: 0 | 1 | null }>(
      `SELECT gallery_faces.position, ${TIME.isInstant} AS isInstant,
         ${TIME.seconds} + coalesce(${CLOCK_OFFSET}, 0) AS seconds
       FROM gallery_faces CROSS JOIN faces ON faces.id = gallery_faces.face_id ${WITH_IMAGE}
       WHERE gallery_faces.gallery_id = @id AND gallery_faces.position >= @from AND gallery_faces.position < @to`,
      { id, from, to },
    ),

  state: (id: number) =>
    found(
      db.get<Record<'epoch' | 'joined', number>>('SELECT epoch, joined FROM galleries WHERE id = ?', id),
      'gallery',
    ),

  countFrom: (id: number, from: number) =>
    db.get<{ faces: number }>('SELECT count(*) AS faces FROM gallery_faces WHERE gallery_id = ? AND position >= ?', [
      id,
      from,
    ])!.faces,

  membersFrom: (id: number, sha256: string, exceptDetection = 0) =>
    db.all<Member>(`${MEMBERS} AND ${OF_ORIGINAL}`, id, sha256, exceptDetection),

  addMembers(id: number, faceIds: number[], undecided: boolean): void {
    for (const faceId of faceIds)
      db.run(
        'INSERT OR IGNORE INTO gallery_faces (gallery_id, face_id, undecided) VALUES (?, ?, ?)',
        id,
        faceId,
        Number(undecided),
      );
  },

  removeMembers(id: number, faceIds: number[]): void {
    for (const faceId of faceIds) db.run('DELETE FROM gallery_faces WHERE gallery_id = ? AND face_id = ?', id, faceId);
  },

  /** The faces in galleries and standing rosters, in a range of ids, that their role's tower has not embedded. */
  unembedded: (towers: Record<Role, string>, after: number, upTo: number) =>
    db.all<{ faceId: number; role: Role; detectionId: number }>(
      `SELECT DISTINCT face_id AS faceId, role, (SELECT detection_id FROM faces WHERE id = face_id) AS detectionId
       FROM gallery_faces INDEXED BY gallery_faces_by_face CROSS JOIN galleries ON galleries.id = gallery_id
       WHERE face_id > @after AND face_id <= @upTo AND NOT EXISTS (
         SELECT 1 FROM embeddings WHERE embeddings.face_id = gallery_faces.face_id AND tower = iif(role = 'id', @id, @spot))
       UNION SELECT face_id, 'id', (SELECT detection_id FROM faces WHERE id = face_id) FROM roster_photos
       WHERE face_id > @after AND face_id <= @upTo
       AND NOT EXISTS (SELECT 1 FROM embeddings WHERE embeddings.face_id = roster_photos.face_id AND tower = @id)
       ORDER BY 1`,
      { ...towers, after, upTo },
    ),

  lastMember: () =>
    db.get<{ id: number | null }>(
      'SELECT max(id) AS id FROM (SELECT max(face_id) AS id FROM gallery_faces UNION SELECT max(face_id) FROM roster_photos)',
    )!.id ?? 0,

  /** The galleries of a case that a face is in. */
  holding: (caseId: number, faceId: number) =>
    db.all<Gallery>(`${SELECT} WHERE case_id = ? AND id IN (SELECT gallery_id FROM gallery_faces WHERE face_id = ?)`, [
      caseId,
      faceId,
    ]),

  isUndecided: (id: number, faceId: number) =>
    db.get<Member>(`${MEMBERS} AND face_id = ?`, id, faceId)?.undecided === 1,

  /** The other face takes the one's position, and counts as picked. */
  replaceMember(id: number, faceId: number, byFaceId: number): void {
    if (faceId !== byFaceId) this.removeMembers(id, [byFaceId]);
    const sql = 'UPDATE gallery_faces SET face_id = ?, undecided = 0 WHERE gallery_id = ? AND face_id = ?';
    db.run(sql, byFaceId, id, faceId);
  },
});
