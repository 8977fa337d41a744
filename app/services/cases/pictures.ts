import { z } from 'zod';
import { may } from '../../domain/accounts/access.ts';
import type { TrackFrame } from '../../domain/cases/records.ts';
import { VIEWS, type View } from '../../domain/faces/faces.ts';
import { found } from '../../domain/shared/errors.ts';
import { formatOf } from '../../domain/shared/file-kinds.ts';
import { MOST_THUMBNAILS } from '../../domain/shared/seats.ts';
import type { Store } from '../../store/workspace.ts';
import { rightsTo } from '../accounts/roster-rights.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';

function permitPictureOf(context: Context, faceId: number): void {
  const forTraining = may(context.actor, 'administer') && context.read((store) => store.pairs.holds(faceId));
  const inOwnRoster = (store: Store): boolean =>
    store.rosters.holding(faceId).some((id) => rightsTo(store, context.actor, id).length > 0);
  if (!forTraining && !context.read(inOwnRoster)) context.permit('look', { faceId });
}

/** A screen's worth in one request, as JPEG in base 64. One that is not stored is empty, and `picture` draws it. */
export const listThumbnails = defineCall(
  'signedIn',
  { ids: z.array(ID).max(MOST_THUMBNAILS) },
  (context, { ids }): string[] =>
    context.read((store) =>
      ids.map((faceId) => {
        permitPictureOf(context, faceId);
        return Buffer.from(found(store.faces.thumbnail(faceId), 'face')).toString('base64');
      }),
    ),
);

async function viewOf(context: Context, faceId: number, view: View): Promise<Uint8Array> {
  permitPictureOf(context, faceId);
  const stored = view === 'thumbnail' && context.read((store) => found(store.faces.thumbnail(faceId), 'face'));
  if (stored && stored.length > 0) return stored;
  const face = context.read((store) => found(store.faces.get(faceId), 'face'));
  const shown = view === 'repaired' && !face.repairs ? 'region' : view;
  return context.engine.run('draw', { bytes: await context.originals.read(face.picture), face, view: shown });
}

/** A whole image, in which there may be no face. */
async function stillOf(context: Context, detectionId: number): Promise<Uint8Array> {
  context.permit('look', { detectionId });
  const { sha256 } = context.read((store) => found(store.faces.originalOf(detectionId), 'image'));
  return context.engine.run('previewOf', { bytes: await context.originals.read(sha256) });
}

export const listTrackFrames = defineCall('look', { faceId: ID }, (context, { faceId }): TrackFrame[] =>
  context.read((store) => store.faces.trackFrames(faceId)).map(({ image: _, ...frame }) => frame),
);

function trackFrameOf(context: Context, faceId: number, position: number): Uint8Array {
  context.permit('look', { faceId });
  return context.read((store) => found(store.faces.trackFrames(faceId)[position], 'frame').image);
}

/** A view of a face, a frame of its track by its position or, where the id is a detection's, the whole `still`. */
export const picture = defineCall(
  'signedIn',
  { id: ID, view: z.union([z.enum([...VIEWS, 'still']), z.int().nonnegative()]) },
  async (context, { id, view }) => {
    const bytes =
      typeof view === 'number'
        ? trackFrameOf(context, id, view)
        : await (view === 'still' ? stillOf(context, id) : viewOf(context, id, view));
    return new Blob([new Uint8Array(bytes)], { type: formatOf(bytes) === 'PNG' ? 'image/png' : 'image/jpeg' });
  },
);
