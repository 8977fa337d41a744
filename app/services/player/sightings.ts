// The faces that a case has in a video.
import type { Actor } from '../../domain/accounts/access.ts';
import type { Face } from '../../domain/cases/records.ts';
import type { FrameBox, VideoName } from '../../domain/player/frames.ts';
import { sameName } from '../../domain/shared/names.ts';
import { WHOLE_VIDEO } from '../../domain/shared/origin.ts';
import type { VideoImport } from '../../store/player/videos.ts';
import type { Store } from '../../store/workspace.ts';
import { waitingIn } from '../accounts/blind-review.ts';
import { requireDetails } from '../cases/cases.ts';
import { originalOf } from './open-stream.ts';

/** Where somebody else has added a face shows which sighting they took for the lead, so a blind reviewer gets none of those. */
export function sightingsIn(store: Store, actor: Actor, name: VideoName, span = WHOLE_VIDEO): Face[] {
  const isBlind = waitingIn(store, actor, name.caseId).length > 0;
  function wasAddedByAnother(id: number): boolean {
    const replaced = store.markings.replacedBy(id);
    const marking = store.markings.of(id);
    return replaced ? wasAddedByAnother(replaced) : marking !== null && !sameName(marking.createdBy ?? '', actor.name);
  }
  return store.videos
    .sightings(name.caseId, originalOf(store, name).sha256, name.stream, span)
    .filter((id) => !isBlind || !wasAddedByAnother(id))
    .map((id) => store.faces.get(id)!);
}

/** A corrected face goes the way of the one that it replaces. A track from before boxes were stored has only its best frame's. */
export function pathOf(store: Store, { id, track, box }: Face): FrameBox[] {
  const replaced = store.markings.replacedBy(id);
  if (replaced) return pathOf(store, store.faces.get(replaced)!);
  return store.videos.path(id) ?? (track ? [[track.frame, ...box]] : []);
}

/** Fails unless the actor may add faces from this video just now. @returns the imports that brought it */
export function importsToAddTo(store: Store, actor: Actor, name: VideoName): VideoImport[] {
  const imports = store.videos.imports(name.caseId, originalOf(store, name).sha256);
  // To be told that the case has a face already would say that a colleague has taken it.
  if (waitingIn(store, actor, name.caseId).length > 0)
    throw new Error('A blind review in this case waits for you. Finish it before you add faces from a video.');
  if (imports.length === 0)
    throw new Error('This video’s import has not ended, or was undone. Finish it or bring it back first.');
  requireDetails(store, name.caseId);
  return imports;
}
