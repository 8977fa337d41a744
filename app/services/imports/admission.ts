// How a file's faces come into a gallery. Once in, they stand, whatever detector sees the file again.
import { firstGap } from '../../domain/coverage.ts';
import { mainFace } from '../../domain/faces.ts';
import type { Face, Gallery } from '../../domain/records.ts';
import type { Store } from '../../store/workspace.ts';

/** On one page, or in one stream at one time. */
export function inSamePlace(first: Face, second: Face): boolean {
  const [p, q] = [first.track, second.track];
  if (!p || !q) return (first.page ?? 1) === (second.page ?? 1);
  return p.stream === q.stream && p.firstSeen <= q.lastSeen && q.firstSeen <= p.lastSeen;
}

/** A still brings all its faces, and each page of an ID photo one. */
export function admit(store: Store, { id, role }: Gallery, faces: Face[]): void {
  if (faces.length === 0) return;
  const { sha256, detectionId } = faces[0]!;
  const held = store.galleries
    .membersFrom(id, sha256, role === 'spot' ? detectionId : undefined)
    .map(({ faceId }) => store.faces.get(faceId)!);
  const searchedBy = (other: Face, { track }: Face): boolean =>
    !track ||
    !firstGap(store.stretches.list(other.detectionId, track.stream), {
      start: track.firstSeen,
      end: track.lastSeen + 1e-3,
    });
  const fresh = faces.filter((face) => !held.some((other) => inSamePlace(face, other) && searchedBy(other, face)));
  if (role === 'spot')
    return store.galleries.addMembers(
      id,
      fresh.map((face) => face.id),
      false,
    );
  const portraits = fresh.filter(({ ghost }) => !ghost);
  for (const onPage of Map.groupBy(portraits, ({ page }) => page).values())
    store.galleries.addMembers(id, [mainFace(onPage, onPage[0]!.image)!.id], onPage.length > 1);
}

/**
 * Gives a roster's name to the faces that stand for an ID photo.
 * @returns why it was not given, if so
 */
export function nameFromRoster(store: Store, gallery: Gallery, sha256: string, name: string): string | undefined {
  const faceIds = store.galleries.membersFrom(gallery.id, sha256).map(({ faceId }) => faceId);
  const other = faceIds.map((id) => store.subjects.of(gallery.caseId, id)?.name).find((own) => own && own !== name);
  if (other) return `The case has this very photo as that of ${other}, and it keeps that name. Check whose it is.`;
  if (faceIds.length > 1) return `It has faces on several pages, so none was named ${name}. Name the right one.`;
  for (const id of faceIds) store.subjects.assign(gallery.caseId, id, name);
  return undefined;
}
