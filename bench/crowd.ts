// A gallery of synthetic faces, stored as an import stores them.
import { hash } from 'node:crypto';
import { unit } from '../app/domain/embeddings.ts';
import { WHOLE_VIDEO } from '../app/domain/origin.ts';
import { seeded } from '../app/domain/random.ts';
import type { Context } from '../app/services/workbench.ts';

const FACES_A_STILL = 4;
const FACES_AN_IMPORT = 20_000;

/**
 * @param like a stored face, whose thumbnail and embedding's length they get
 * @param each gets every embedding, in order
 */
export async function addCrowd(
  context: Context,
  galleryId: number,
  like: number,
  count: number,
  each?: (embedding: Float32Array) => void,
): Promise<void> {
  const { detector, towers } = await context.models.model();
  const { caseId, size, thumbnail, first } = context.read((store) => ({
    caseId: store.galleries.caseOf(galleryId)!,
    size: store.faces.embedding(like, towers.id.key)!.length,
    thumbnail: store.faces.thumbnail(like)!,
    first: store.galleries.state(galleryId).joined,
  }));
  const { between } = seeded(`crowd ${first}`);
  // Drawing is the slow part, so each embedding mixes two runs of one pool.
  const pool = Float32Array.from({ length: 1 << 20 }, () => between(-1, 1) + between(-1, 1));
  const face = { ...context.read((store) => store.faces.get(like)!), thumbnail };

  for (let done = 0; done < count;) {
    context.write((store, stamp) => {
      const details = {
        ...WHOLE_VIDEO,
        exhibit: '',
        camera: `Camera ${(first + done) / FACES_AN_IMPORT}`,
        clockOffset: 0,
      };
      const importId = store.imports.add(galleryId, details, stamp);
      for (let position = 0; position < FACES_AN_IMPORT / FACES_A_STILL && done < count; position++) {
        const [file, sha256] = [`still ${first + done}.jpg`, hash('sha256', `${galleryId} ${first + done}`)];
        const detectionId = store.faces.addDetection(
          { sha256, bytes: 0, ...face.image, caveat: null, takenAt: null },
          detector.key,
        );
        const ids = Array.from({ length: Math.min(FACES_A_STILL, count - done) }, () => {
          const [p = 0, q = 0] = [0, 1].map(() => Math.floor(between(0, pool.length - size)));
          const embedding = unit(pool.subarray(p, p + size).map((value, i) => value + pool[q + i]!));
          const condition = {
            covering: ++done % 5 === 0 ? 'mask' : 'clear',
            sharpness: 0.6,
            eyeDistance: done % 7 === 0 ? 12 : 30,
            turn: 0,
          } as const;
          const id = store.faces.add(detectionId, face);
          store.faces.addEmbedding(id, towers.spot.key, { embedding, condition });
          each?.(embedding);
          return id;
        });
        store.cases.addFile(caseId, sha256, file);
        store.galleries.addMembers(galleryId, ids, false);
        store.imports.append(importId, [{ file }]);
        store.imports.settle(importId, position, { file, status: 'ok', faces: ids.length, reason: null }, detectionId);
      }
    });
  }
}
