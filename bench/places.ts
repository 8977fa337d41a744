import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Context } from '../app/services/context.ts';
import { resolveSettings, type Options } from '../app/services/shared/settings.ts';
import { openWorkbench } from '../app/services/workbench.ts';

function required(variable: string): string {
  const value = process.env[variable];
  if (!value) throw new Error(`The benchmarks need real weights and photos: set ${variable}.`);
  return value;
}

export const DATA = required('LIKENESS_TEST_DATA');
required('LIKENESS_MODELS');

const SCRATCH = mkdtempSync(join(tmpdir(), 'likeness-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export function scratch(): string {
  return mkdtempSync(join(SCRATCH, 'run'));
}

export async function inWorkbench<T>(options: Options, work: (context: Context) => Promise<T>): Promise<T> {
  const workbench = openWorkbench(resolveSettings({ ...options, workspace: scratch() }));
  return workbench.run(work).finally(() => workbench.close());
}
