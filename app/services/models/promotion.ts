// Which model a workspace uses. A promotion changes no stored score: each search keeps the model that made it.
import pMap from 'p-map';
import { towerKeys } from '../../domain/models/models.ts';
import { messageOf } from '../../domain/shared/errors.ts';
import { verdictText } from '../../domain/training/retraining-wording.ts';
import type { Promotion, Reembedding } from '../../domain/training/retraining.ts';
import { listRetrainings } from '../training/retraining/jobs.ts';
import type { Context } from '../workbench.ts';
import { embeddingsOf } from './embeddings.ts';

/** One step embeds at most so many faces, among so many ids. */
const STEP = { embedded: 100, checked: 2000 };

export function listPromotions(context: Context): Promotion[] {
  context.permit('signedIn');
  return context.read((store) => store.promotions.standing());
}

function requireChoice({ settings }: Context): void {
  if (settings.model)
    throw new Error(`The option --model or LIKENESS_MODEL holds ${settings.model} in use. Start without it.`);
}

/** Why a model should not take the place of the one in use, if there is a reason. */
export async function objectionTo(context: Context, name: string): Promise<string | null> {
  context.permit('administer');
  const model = await context.models.model(name);
  const current = await context.models.model().catch(() => undefined);
  const job = listRetrainings(context).find((each) => each.model === model.name);
  if (job && !job.outcome) return 'Its retraining has not finished.';
  if (job?.outcome && job.outcome.verdict !== 'better') return verdictText(job.outcome, job.base);
  if (job && job.base !== current?.name)
    return `It was tested against ${job.base}, which is no longer the model in use.`;
  if (!model.calibration && current?.calibration)
    return 'It has no calibration, so searches would have no error rates.';
  return null;
}

export async function promote(context: Context, name: string, force: boolean): Promise<void> {
  context.permit('administer');
  requireChoice(context);
  const model = await context.models.model(name);
  const objection = force ? null : await objectionTo(context, name);
  if (objection) throw new Error(`${model.name} is not promoted unless you force it. ${objection}`);
  context.write((store, stamp, log) => {
    if (store.promotions.standing()[0]?.model === model.name) return;
    log('promotion', { promotion: store.promotions.add(model.name, stamp), force });
  });
}

/** Goes back to the model that was in use before the last promotion. */
export function rollBack(context: Context): void {
  context.permit('administer');
  requireChoice(context);
  context.write((store, stamp, log) => {
    if (store.promotions.standing().length === 0) throw new Error('No model has been promoted in this workspace.');
    store.promotions.rollBack(stamp);
    log('rollback');
  });
}

/** Embeds the next few faces that the model in use has not. What is left is read from the workspace, so it survives a crash. */
export async function reembed(context: Context, after: number): Promise<Reembedding> {
  context.permit('signedIn');
  const { towers } = await context.models.model();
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
  const rest = Math.max(0, context.read((store) => store.galleries.lastMember()) - reached);
  return { after: rest > 0 ? reached : null, left: faces.length > 0 ? rest : 0, problems: failures.flat() };
}
