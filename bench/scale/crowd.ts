// A gallery of synthetic faces, stored as an import stores them.
import { hash } from 'node:crypto';
import { unit } from '../../app/domain/faces/embeddings.ts';
import { WHOLE_VIDEO } from '../../app/domain/shared/origin.ts';
import { seeded } from '../../app/domain/shared/random.ts';
import { picture } from '../../app/services/cases/pictures.ts';
import type { Context } from '../../app/services/context.ts';
import type { Store } from '../../app/store/workspace.ts';

const FACES_A_STILL = 4;
const FACES_AN_IMPORT = 20_000;

/**
 * @param like a stored face, whose thumbnail and embedding's length they get
 * @param each gets every embedding, in order, before it is stored, and may change it
 */
export async function addCrowd(
  context: Context,
  galleryId: number,
  like: number,
  count: number,
  each?: (embedding: Float32Array) => void,
): Promise<void> {
  const { detector, towers } = await context.models.model();
  const { caseId, size, first } = context.read((store) => ({
    caseId: store.galleries.caseOf(galleryId)!,
    size: store.faces.embedding(like, towers.id.key)!.length,
    first: store.galleries.state(galleryId).joined,
  }));
  const { between } = seeded(`crowd ${first}`);
  // Drawing is the slow part, so each embedding mixes two runs of one pool.
  const pool = Float32Array.from({ length: 1 << 20 }, () => between(-1, 1) + between(-1, 1));
  const face = {
    ...context.read((store) => store.faces.get(like)!),
    thumbnail: await (await picture(context, { id: like, view: 'thumbnail' })).bytes(),
  };

  function addStill(store: Store, importId: number, position: number, number: number): void {
    const file = `still ${first + number}.jpg`;
    const sha256 = hash('sha256', `${galleryId} ${first + number}`);
    const original = { sha256, bytes: 0, ...face.image, caveat: null, takenAt: null };
    const detectionId = store.faces.addDetection(original, detector.key);
    const ids = Array.from({ length: Math.min(FACES_A_STILL, count - number) }, (_, n) => {
      const [p = 0, q = 0] = [0, 1].map(() => Math.floor(between(0, pool.length - size)));
      const embedding = unit(pool.subarray(p, p + size).map((value, i) => value + pool[q + i]!));
      const [masked, small] = [5, 7].map((every) => (number + n) % every === 0);
      const condition = {
        covering: masked ? 'mask' : 'clear',
        sharpness: 0.6,
        eyeDistance: small ? 12 : 30,
        turn: 0,
      } as const;
      each?.(embedding);
      const id = store.faces.add(detectionId, face);
      store.faces.addEmbedding(id, towers.spot.key, { embedding, condition });
      return id;
    });
    store.cases.addFile(caseId, sha256, file);
    store.galleries.addMembers(galleryId, ids, false);
    store.imports.append(importId, [{ file }]);
    store.imports.settle(importId, position, { file, status: 'ok', faces: ids.length, reason: null }, detectionId);
  }

  for (let from = 0; from < count; from += FACES_AN_IMPORT) {
    context.write((store, stamp) => {
      const details = { ...WHOLE_VIDEO, exhibit: '', camera: `Camera ${from / FACES_AN_IMPORT}`, clockOffset: 0 };
      const importId = store.imports.add(galleryId, details, stamp);
      for (let still = 0; still * FACES_A_STILL < Math.min(FACES_AN_IMPORT, count - from); still++)
        addStill(store, importId, still, from + still * FACES_A_STILL);
    });
  }
}
