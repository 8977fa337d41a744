import { may } from '../../domain/accounts/access.ts';
import type { TrackFrame } from '../../domain/cases/records.ts';
import type { View } from '../../domain/faces/faces.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Context } from '../workbench.ts';

export async function pictureOf(context: Context, faceId: number, view: View): Promise<Uint8Array> {
  context.permit('signedIn');
  const forTraining = may(context.actor, 'administer') && context.read((store) => store.pairs.holds(faceId));
  if (!forTraining) context.permit('look', { faceId });
  const stored = view === 'thumbnail' && context.read((store) => found(store.faces.thumbnail(faceId), 'face'));
  if (stored && stored.length > 0) return stored;
  const face = context.read((store) => found(store.faces.get(faceId), 'face'));
  const shown = view === 'repaired' && !face.repairs ? 'region' : view;
  return context.engine.run('draw', { bytes: await context.originals.read(face.picture), face, view: shown });
}

/** A whole image, in which there may be no face. */
export async function stillOf(context: Context, detectionId: number): Promise<Uint8Array> {
  context.permit('look', { detectionId });
  const { sha256 } = context.read((store) => found(store.faces.originalOf(detectionId), 'image'));
  return context.engine.run('previewOf', { bytes: await context.originals.read(sha256) });
}

export function listTrackFrames(context: Context, faceId: number): TrackFrame[] {
  context.permit('look', { faceId });
  return context.read((store) => store.faces.trackFrames(faceId)).map(({ image: _, ...frame }) => frame);
}

export function trackFrameOf(context: Context, faceId: number, position: number): Uint8Array {
  context.permit('look', { faceId });
  return context.read((store) => found(store.faces.trackFrames(faceId)[position], 'frame').image);
}
