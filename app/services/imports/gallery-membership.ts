// How a file's faces come into a gallery. Once in, they stand, whatever detector sees the file again.
import type { Face, Gallery } from '../../domain/cases/records.ts';
import { mainFace } from '../../domain/faces/faces.ts';
import { firstGap } from '../../domain/imports/coverage.ts';
import { zoneSuggestedBy } from '../../domain/shared/times.ts';
import type { Store } from '../../store/workspace.ts';

/** On one page, or in one stream at one time. */
export function inSamePlace(first: Face, second: Face): boolean {
  const p = first.track;
  const q = second.track;
  if (!p || !q) return (first.page ?? 1) === (second.page ?? 1);
  return p.stream === q.stream && p.firstSeen <= q.lastSeen && q.firstSeen <= p.lastSeen;
}

/**
 * A still brings all its faces, and each page of an ID photo one.
 * @param faces of this detection, as they stand in the case
 */
export function admit(store: Store, { id, role, caseId }: Gallery, detectionId: number, faces: Face[]): void {
  if (faces.length === 0) return;
  const held = store.galleries
    .membersFrom(id, faces[0]!.sha256, role === 'spot' ? detectionId : undefined)
    .filter(({ faceId }) => role === 'id' || store.markings.of(faceId)?.detectionId !== detectionId)
    .map(({ faceId }) => store.faces.get(faceId)!);
  const searchedBy = (other: Face, { track }: Face): boolean =>
    !track ||
    !firstGap(store.videoSegments.list(other.detectionId, track.stream), {
      start: track.firstSeen,
      end: track.lastSeen + 1e-3,
    });
  const fresh = faces.filter((face) => !held.some((other) => inSamePlace(face, other) && searchedBy(other, face)));
  if (role === 'spot') {
    const zone = zoneSuggestedBy(faces[0]!.takenAt);
    if (zone) store.cases.offerZone(caseId, zone);
    return store.galleries.addMembers(
      id,
      fresh.map((face) => face.id),
      false,
    );
  }
  const portraits = fresh.filter(({ ghost }) => !ghost);
  for (const onPage of Map.groupBy(portraits, ({ page }) => page).values())
    store.galleries.addMembers(id, [mainFace(onPage, onPage[0]!.image)!.id], onPage.length > 1);
}
