// The loop that every training shares: steps, validation and checkpoints.
import type { Role } from '../../domain/faces/faces.ts';
import type { Preprocessing } from '../../domain/models/models.ts';
import { CANCELLED, codedError } from '../../domain/shared/errors.ts';
import { rateAt, type Recipe } from '../../domain/training/recipes.ts';
import type { Batch } from '../../engine/train/gradients.ts';
import type { TrainerSpec, TrainerState } from '../../engine/train/trainer.ts';
import type { Checkpoint } from '../../formats/models/checkpoints.ts';
import type { Context } from '../context.ts';
import type { Watcher } from '../jobs/define.ts';

const CHECKPOINT_EVERY_MS = 60_000;

export interface History<Figures> {
  losses: number[];
  validations: (Figures & { step: number })[];
}

export type Towers = Record<Role, Uint8Array>;

export interface Saved<Figures> extends History<Figures> {
  trainer: TrainerState;
  kept?: Towers;
}

export interface TrainingPlan<Figures> {
  recipe: Recipe;
  preprocessing: Preprocessing;
  steps: number;
  checkpoint: Checkpoint<Saved<Figures>>;
  beginning(): Promise<TrainerSpec['from']>;
  batchAt(step: number): Promise<Omit<Batch, 'rate' | 'step'>>;
  /** The last step is always validated. */
  validateEvery?: number;
  validate(towers: Towers): Promise<Figures>;
  /** Whether the towers just validated replace those kept so far. Without it, they do. */
  improves?(validations: History<Figures>['validations']): boolean;
  onStep?(history: History<Figures>): void;
}

export async function trainSteps<Figures>(
  { engine, trainingEngine }: Context,
  plan: TrainingPlan<Figures>,
  watcher: Watcher,
): Promise<History<Figures> & { kept: Towers }> {
  const { recipe, preprocessing, steps, checkpoint } = plan;
  const saved = checkpoint.read();
  const from = saved?.trainer ?? (await plan.beginning());
  await trainingEngine.run('startTraining', { recipe, preprocessing, backend: engine.backend, from });

  const { losses = [], validations = [] } = saved ?? {};
  let kept = saved?.kept;
  const save = async (): Promise<void> =>
    checkpoint.write({ losses, validations, kept, trainer: await trainingEngine.run('saveTraining', undefined) });

  let batch: Awaited<ReturnType<typeof plan.batchAt>> | undefined;
  for (let step = losses.length, due = Date.now() + CHECKPOINT_EVERY_MS; step < steps; step++) {
    if (watcher.signal.aborted) {
      await save();
      throw codedError(`Stopped after step ${step} of ${steps}. The same command goes on from there.`, CANCELLED);
    }
    const rate = rateAt(recipe, step, steps);
    batch ??= await plan.batchAt(step);
    // The next batch is prepared while this one is learnt.
    const [loss, next] = await Promise.all([
      trainingEngine.run('trainStep', { ...batch, rate, step }),
      step + 1 < steps ? plan.batchAt(step + 1) : undefined,
    ]);
    batch = next;
    if (!Number.isFinite(loss)) {
      throw new Error(
        `The loss diverged at step ${step + 1}, at a rate of ${rate.toPrecision(2)}. No model was written. Try a lower rate.`,
      );
    }
    losses.push(loss);
    watcher.report({ stage: 'Training', done: losses.length, total: steps, detail: `loss ${loss.toFixed(3)}` });
    if (losses.length === steps || losses.length % (plan.validateEvery ?? steps) === 0) {
      const towers = await trainingEngine.run('exportTowers', undefined);
      validations.push({ step: losses.length, ...(await plan.validate(towers)) });
      if (plan.improves?.(validations) ?? true) kept = towers;
    }
    plan.onStep?.({ losses, validations });
    if (Date.now() < due && losses.length < steps) continue;
    await save();
    due = Date.now() + CHECKPOINT_EVERY_MS;
  }
  return { losses, validations, kept: kept! };
}
