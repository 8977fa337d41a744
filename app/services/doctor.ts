import type { Diagnosis, ModelsStatus } from '../domain/system.ts';
import { missingCudaLibraries, nvidiaCards } from '../engine/gpu.ts';
import type { Context } from './workbench.ts';

export function modelsStatus({ models }: Context): Promise<ModelsStatus> {
  return models.status();
}

export async function diagnose(context: Context): Promise<Diagnosis> {
  const { engine, settings } = context;
  const [backends, gpus, models] = await Promise.all([
    context.trainingEngine.backends(),
    nvidiaCards(),
    modelsStatus(context),
  ]);
  const { backend, workers } = engine;
  return {
    node: process.versions.node,
    workspace: settings.workspace,
    backend,
    workers,
    backends,
    gpus,
    missingForCuda: await missingCudaLibraries(),
    models,
  };
}
