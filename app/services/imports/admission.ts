import { mainFace } from '../../domain/faces.ts';
import { receiptFor, type Receipt } from '../../domain/receipts.ts';
import type { Gallery } from '../../domain/records.ts';
import type { StoredDetection } from '../../store/faces.ts';
import type { Store } from '../../store/workspace.ts';

/** A still brings all its faces, and an ID photo one. Once in, they stand, whatever detector sees the file again. */
export function admit(
  store: Store,
  { id, caseId, role }: Gallery,
  { file, sha256 }: { file: string; sha256: string },
  { caveat, faces }: StoredDetection,
): Receipt {
  const duplicateOf = store.cases.fileName(caseId, sha256);
  store.cases.addFile(caseId, sha256, file);
  if (faces.length > 0 && store.galleries.membersFrom(id, sha256).length === 0) {
    const members = role === 'spot' ? faces : [mainFace(faces, faces[0]!.image)!];
    store.galleries.addMembers(
      id,
      members.map((face) => face.id),
      members.length < faces.length,
    );
  }
  return receiptFor(file, { faces: faces.length, caveat, duplicateOf });
}
