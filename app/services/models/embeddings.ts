import pMap from 'p-map';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { found } from '../../domain/shared/errors.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context, Progress } from '../context.ts';

/** A workspace, or an exported case that is being replayed. */
export interface Holder extends Pick<Context, 'engine' | 'read'> {
  writeQuietly<T>(work: (store: Store) => T): T;
  originals: Pick<Context['originals'], 'read'>;
}

/** The stored embeddings of faces by one tower. Those that it has not made yet, it makes from their originals. */
export async function embeddingsOf(
  holder: Holder,
  faceIds: number[],
  tower: NetworkSpec,
  onProgress?: Progress,
): Promise<Float32Array[]> {
  const lacking = holder.read((store) =>
    faceIds.filter((id) => !store.faces.embedding(id, tower.key)).map((id) => found(store.faces.get(id), 'face')),
  );
  const pictures = Map.groupBy(lacking, ({ picture }) => picture);
  const cropsOf = (id: number): Uint8Array[] =>
    holder.read((store) => store.faces.trackFrames(id)).flatMap(({ combined, image }) => (combined ? [image] : []));
  let done = 0;
  await pMap(
    pictures,
    async ([picture, faces]) => {
      const embeddings = await holder.engine.run('embed', {
        bytes: await holder.originals.read(picture),
        faces: faces.map((face) => ({ ...face, crops: face.track ? cropsOf(face.id) : [] })),
        tower,
      });
      holder.writeQuietly((store) =>
        faces.forEach(({ id }, i) => store.faces.addEmbedding(id, tower.key, embeddings[i]!)),
      );
      onProgress?.(++done, pictures.size);
    },
    { concurrency: holder.engine.capacity },
  );
  return holder.read((store) => faceIds.map((id) => store.faces.embedding(id, tower.key)!));
}
