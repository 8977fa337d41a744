// Embeds the faces that the model in use has not. What is left is read from the workspace, so it survives a crash.
import { setImmediate } from 'node:timers/promises';
import pMap from 'p-map';
import { towerKeys, type Model } from '../../domain/models/models.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import type { Context } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { embeddingsOf } from './embeddings.ts';

/** One step embeds at most so many faces, among so many ids. */
const STEP = { embedded: 100, checked: 2000 };

/** @returns the id that it has reached, how many faces it took, and those that failed */
async function step(context: Context, { towers }: Model, after: number) {
  const lacking = context.read((store) => store.galleries.unembedded(towerKeys(towers), after, after + STEP.checked));
  const reached = lacking[STEP.embedded]?.faceId ?? after + STEP.checked;
  const faces = lacking.filter(({ faceId }) => faceId <= reached);
  const failures = await pMap(
    Map.groupBy(faces, ({ role, detectionId }) => `${role} ${detectionId}`).values(),
    (some) =>
      embeddingsOf(
        context,
        some.map(({ faceId }) => faceId),
        towers[some[0]!.role],
      ).then(
        () => [],
        (error: unknown) => [`Face ${some[0]!.faceId}: ${messageOf(error)}`],
      ),
    { concurrency: context.engine.capacity },
  );
  return { reached, faces: faces.length, problems: failures.flat() };
}

const embedAgain = defineJob({ kind: 'reembedding', joins: true }, 'signedIn', {}, async (context, _, job) => {
  let pass = { model: await context.models.model(), after: 0, problems: new Array<string>() };
  for (;;) {
    await job.turn().then(() => setImmediate());
    job.signal.throwIfAborted();
    const model = await context.models.model();
    // Another promotion sends it back to the start.
    if (model.name !== pass.model.name) pass = { model, after: 0, problems: [] };
    const total = context.read((store) => store.galleries.lastMember());
    if (pass.after >= total) return pass.problems;
    const { reached, faces, problems } = await step(context, model, pass.after);
    pass.after = reached;
    pass.problems.push(...problems);
    if (faces > 0) job.report({ stage: 'Faces', done: Math.min(reached, total), total });
  }
});

/**
 * Starts a job only if some face lacks its embedding. A search does not wait for that: it embeds its own faces.
 * @returns each face that could not be embedded, and why
 */
export const reembed = defineCall('signedIn', {}, async (context) => {
  const towers = towerKeys((await context.models.model()).towers);
  for (let after = 0; after < context.read((store) => store.galleries.lastMember()); after += STEP.checked) {
    if (context.read((store) => store.galleries.unembedded(towers, after, after + STEP.checked)).length > 0)
      return embedAgain(context, {});
    await setImmediate();
  }
  return [];
});

/** Nobody waits for it. If it fails, its job says why. */
export function startReembedding(context: Context): void {
  reembed(context, {}).catch(() => {});
}
