import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Diagnosis, ModelsStatus } from '../domain/system.ts';
import type { Context } from './workbench.ts';

function nvidiaCards(): Promise<string[]> {
  return promisify(execFile)('nvidia-smi', ['--query-gpu=name', '--format=csv,noheader'], { timeout: 10_000 }).then(
    ({ stdout }) => stdout.trim().split(/\r?\n/),
    () => [],
  );
}

export function modelsStatus({ models }: Context): Promise<ModelsStatus> {
  return models.status();
}

export async function diagnose(context: Context): Promise<Diagnosis> {
  const { engine, settings } = context;
  const [backends, gpus, models] = await Promise.all([engine.backends(), nvidiaCards(), modelsStatus(context)]);
  const { backend, workers } = engine;
  return { node: process.versions.node, workspace: settings.workspace, backend, workers, backends, gpus, models };
}
