import type { DeviceStatus, Diagnosis, ModelsStatus } from '../../domain/models/system.ts';
import { missingCudaLibraries, nvidiaCards } from '../../engine/gpu/cuda.ts';
import type { Context } from '../workbench.ts';

export function modelsStatus(context: Context): Promise<ModelsStatus> {
  context.permit('signedIn');
  return context.models.status();
}

export function deviceAtWork(context: Context): Promise<DeviceStatus> {
  context.permit('signedIn');
  return context.engine.device();
}

/** The device once a GPU, if there is one, has been tried on the model in use. */
async function triedDevice({ engine, models }: Context): Promise<DeviceStatus> {
  const model = engine.gpu && engine.gpu.device !== 'cpu' && (await models.model().catch(() => undefined));
  if (model) await engine.run('tryGpu', { detector: model.detector, tower: model.towers.spot });
  return engine.device();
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
    device: await triedDevice(context),
    gpus,
    missingForCuda: await missingCudaLibraries(),
    models,
  };
}
