import { found } from '../domain/errors.ts';
import type { View } from '../domain/faces.ts';
import type { Context } from './workbench.ts';

export async function pictureOf(context: Context, faceId: number, view: View): Promise<Uint8Array> {
  if (view === 'thumbnail') return context.read((store) => found(store.faces.thumbnail(faceId), 'face'));
  const face = context.read((store) => found(store.faces.get(faceId), 'face'));
  return context.engine.run('draw', { bytes: await context.originals.read(face.sha256), face, view });
}
