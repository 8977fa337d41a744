// One training at a time, on an engine with a single worker. TensorFlow is loaded only when one starts.
import type { Role } from '../../domain/faces/faces.ts';
import type { Batch } from '../train/gradients.ts';
import type { Trainer, TrainerSpec, TrainerState } from '../train/trainer.ts';

let trainer: Trainer | undefined;

export async function startTraining(spec: TrainerSpec): Promise<void> {
  trainer?.dispose();
  trainer = await (await import('../train/trainer.ts')).Trainer.start(spec);
}

export function trainStep(batch: Batch): Promise<number> {
  return trainer!.step(batch);
}

export function saveTraining(): TrainerState {
  return trainer!.save();
}

export function exportTowers(): Record<Role, Uint8Array> {
  return { id: trainer!.export('id'), spot: trainer!.export('spot') };
}
