import type { Diagnosis, ModelsStatus } from '../domain/system.ts';
import { missingCudaLibraries, nvidiaCards } from '../engine/gpu.ts';
import type { Context } from './workbench.ts';

export function modelsStatus(context: Context): Promise<ModelsStatus> {
  context.permit('signedIn');
  return context.models.status();
}

export async function diagnose(context: Context): Promise<Diagnosis> {
  context.permit('signedIn');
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
