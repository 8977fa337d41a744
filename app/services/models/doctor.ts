import { may } from '../../domain/accounts/access.ts';
import type { DeviceStatus, Diagnosis, ModelsStatus } from '../../domain/models/system.ts';
import { missingCudaLibraries, nvidiaCards } from '../../engine/gpu/cuda.ts';
import type { Context } from '../context.ts';
import { defineCall } from '../shared/call.ts';

/** A seat is told that a folder is the server's, and only an admin which. */
function shown({ seat, actor }: Context, folder: string): string {
  if (!seat) return folder;
  return may(actor, 'administer') ? `${folder} on the server` : 'a folder on the server';
}

export const modelsStatus = defineCall('signedIn', {}, async (context): Promise<ModelsStatus> => {
  const status = await context.models.status();
  return { ...status, folder: shown(context, status.folder) };
});

/** What a user should know of the model in use before relying on it. */
export const modelInUse = defineCall('signedIn', {}, async ({ models }) => {
  const { name, licence, tested, calibration } = await models.model();
  return { name, licence, tested, calibrated: calibration !== null };
});

export const deviceAtWork = defineCall('signedIn', {}, (context): Promise<DeviceStatus> => context.engine.device());

/** The device once a GPU, if there is one, has been tried on the model in use. */
async function triedDevice({ engine, models }: Context): Promise<DeviceStatus> {
  const model = engine.gpu && engine.gpu.device !== 'cpu' && (await models.model().catch(() => undefined));
  if (model) await engine.run('tryGpu', { detector: model.detector, tower: model.towers.spot });
  return engine.device();
}

export const diagnose = defineCall('signedIn', {}, async (context): Promise<Diagnosis> => {
  const { engine, settings } = context;
  const [backends, gpus, models] = await Promise.all([
    context.trainingEngine.backends(),
    nvidiaCards(),
    modelsStatus(context, {}),
  ]);
  const { backend, workers } = engine;
  return {
    node: process.versions.node,
    workspace: shown(context, settings.workspace),
    backend,
    workers,
    backends,
    device: await triedDevice(context),
    gpus,
    missingForCuda: await missingCudaLibraries(),
    models,
  };
});
