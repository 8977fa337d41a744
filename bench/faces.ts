// Labelled photos as the benchmarks of error rates need them.
import type { Role } from '../app/domain/faces/faces.ts';
import type { Treatment } from '../app/domain/faces/occlusion.ts';
import type { Model } from '../app/domain/models/models.ts';
import { stateOf, type ProbeState } from '../app/domain/statistics/error-rates.ts';
import type { Photo } from '../app/domain/statistics/trials.ts';
import type { Context } from '../app/services/context.ts';
import { findFaces, type Located } from '../app/services/models/embed-files.ts';

export type Face = Photo & ProbeState & { embedding: Float32Array };

export type Embedder = ReturnType<typeof embedder>;

/** Embeds each photo's central face, which is looked for only once. */
export function embedder(context: Context, model: Model) {
  const located: Located = new Map();
  return async (role: Role, photos: Photo[], treatment?: Treatment): Promise<Face[]> => {
    const jobs = photos.map(({ file }) => ({ file, treatment, tower: model.towers[role] }));
    return (await findFaces(context, model.detector, jobs, { pick: 'central', located })).flatMap(
      ({ embedding, condition }, i) => (embedding ? { ...photos[i]!, embedding, ...stateOf([condition!]) } : []),
    );
  };
}
