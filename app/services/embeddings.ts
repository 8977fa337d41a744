import pMap from 'p-map';
import { found } from '../domain/errors.ts';
import type { NetworkSpec } from '../domain/models.ts';
import type { Context } from './workbench.ts';

/** The stored embeddings of faces by one tower. Those that it has not made yet, it makes from their originals. */
export async function embeddingsOf(context: Context, faceIds: number[], tower: NetworkSpec): Promise<Float32Array[]> {
  const lacking = context.read((store) =>
    faceIds.filter((id) => !store.faces.embedding(id, tower.key)).map((id) => found(store.faces.get(id), 'face')),
  );
  await pMap(
    Map.groupBy(lacking, ({ sha256 }) => sha256),
    async ([sha256, faces]) => {
      const embeddings = await context.engine.run('embed', {
        bytes: await context.originals.read(sha256),
        faces,
        tower,
      });
      context.write((store) => faces.forEach(({ id }, i) => store.faces.addEmbedding(id, tower.key, embeddings[i]!)));
    },
    { concurrency: context.engine.capacity },
  );
  return context.read((store) => faceIds.map((id) => store.faces.embedding(id, tower.key)!));
}
