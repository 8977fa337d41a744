import type { Gallery, GalleryFace } from '../../app/contract/index.ts';
import { act } from '../shared/api.ts';
import { unlessUnderWay } from '../shared/gestures.ts';
import { show, useWorkbench } from '../shared/state.ts';

export function startSearch(probeFaceId: number, galleryId: number): Promise<void> {
  return unlessUnderWay(['search', probeFaceId, galleryId], async () => {
    show({ kind: 'search', searchId: await act('createSearch', { probeFaceId, galleryId }) });
  });
}

/** Searches `target` with a face, after asking which face is meant if that is open. */
export async function searchWith(face: GalleryFace, target: Gallery): Promise<void> {
  if (face.undecided) useWorkbench.setState({ choosingFor: face.id });
  else await startSearch(face.id, target.id);
}

export function searchFootage(galleryId: number, sought: { faceId: number } | { personId: number }): Promise<void> {
  return unlessUnderWay(['footage', galleryId, sought], async () => {
    show({ kind: 'search', searchId: await act('searchFootage', { galleryId, ...sought }) });
  });
}
