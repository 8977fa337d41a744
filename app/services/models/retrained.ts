// A retraining as the other features see it: its state, and its model’s folder.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { retrainedName, type Retraining } from '../../domain/training/retraining.ts';
import { retrainedModelsIn } from '../../formats/files/workspace-layout.ts';
import type { RetrainingRow } from '../../store/training/retrainings.ts';
import type { Store } from '../../store/workspace.ts';
import type { StoreContext } from '../context.ts';

export function retrainingFolder({ settings }: StoreContext, id: number): string {
  return join(retrainedModelsIn(settings.workspace), retrainedName(id));
}

export function describeRetraining(store: Store, { request, ...row }: RetrainingRow): Retraining {
  const job = store.jobs.on('retraining', row.id)?.state;
  const stopped = request === 'cancel' ? 'cancelled' : 'paused';
  const state = row.outcome ? 'done' : job === 'running' || job === 'stopping' ? job : stopped;
  const crashed = state === 'paused' && job === 'interrupted';
  const problem = crashed ? 'It was interrupted, and goes on from its last checkpoint.' : row.problem;
  return { ...row, problem, state, model: retrainedName(row.id) };
}

/** A cancelled retraining's files go as soon as nothing writes to them. */
export function discardIfCancelled(context: StoreContext, id: number): void {
  const { state } = context.read((store) => describeRetraining(store, store.retrainings.get(id)!));
  if (state === 'cancelled') rmSync(retrainingFolder(context, id), { recursive: true, force: true });
}
