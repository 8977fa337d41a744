// A machine's worth of folders and settings for one test, with seeded models or real ones.
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { towerKeys } from '../../app/domain/models/models.ts';
import { calibrate } from '../../app/domain/statistics/calibration.ts';
import { writeOnnx } from '../../app/engine/onnx/file.ts';
import { resolveSettings } from '../../app/services/shared/settings.ts';
import { openWorkbench } from '../../app/services/workbench.ts';
import { put, scratch } from './files.ts';
import { calibrationSet } from './made-up-people.ts';
import { seededTower, squareDetector } from './networks.ts';
import { MODELS, ROOT } from './real.ts';
import { modelHost } from './server.ts';

export const SEEDED = {
  'strict.onnx': writeOnnx(seededTower(1)),
  'open.onnx': writeOnnx(seededTower(2, 'dense')),
  'squares.onnx': writeOnnx(squareDetector()),
};

export function entry(name, bytes, changes = {}, server = 'http://127.0.0.1:1') {
  return {
    name,
    title: `The ${name} model`,
    architecture: 'arcface',
    accuracy: 'Made for tests',
    tested: true,
    megabytes: 0.1,
    licence: { name: 'Open terms', terms: 'Any use.', url: 'https://example.org/terms', researchOnly: false },
    preprocessing: { channels: 'rgb', mean: 127.5, deviation: 128 },
    format: 'onnx',
    files: [{ name: `${name}.onnx`, sha256: hash('sha256', bytes), urls: [`${server}/${name}.onnx`] }],
    ...changes,
  };
}

export function seededCatalogue(server?) {
  const licence = {
    name: 'Research terms',
    terms: 'Research only.',
    url: 'https://example.org/terms',
    researchOnly: true,
  };
  return [
    entry('strict', SEEDED['strict.onnx'], { licence }, server),
    entry('open', SEEDED['open.onnx'], { tested: false }, server),
    entry(
      'squares',
      SEEDED['squares.onnx'],
      // The refiner knows only faces.
      { architecture: 'yunet', unrefined: true, preprocessing: { channels: 'bgr', mean: 0, deviation: 1 } },
      server,
    ),
  ];
}

export function site(variables = {}) {
  const folder = scratch();
  const outside = Object.entries(process.env).filter(([name]) => !name.startsWith('LIKENESS_'));
  const env: any = { ...Object.fromEntries(outside), LIKENESS_HOME: join(folder, 'home'), ...variables };

  function cli(...args) {
    return new Promise<any>((resolve) =>
      execFile(
        process.execPath,
        [join(ROOT, 'bin', 'likeness'), ...args],
        { env, cwd: folder, maxBuffer: Infinity },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }

  return {
    folder,
    env,
    workspace: join(folder, 'home', 'workspace'),
    put: (name, bytes) => put(folder, name, bytes),
    cli,
    async json(...args) {
      const { status, stdout, stderr } = await cli('--json', ...args);
      if (status !== 0) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    open(options = {}, host?) {
      const workbench = openWorkbench(resolveSettings(options, env), host);
      onTestFinished(() => workbench.close());
      return workbench;
    },
  };
}

export function seededModels() {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(SEEDED)) put(folder, name, bytes);
  return folder;
}

/** A first run: the seeded models are in the catalogue, to be downloaded from `server`. */
export function emptySite(server?) {
  return site({ LIKENESS_CATALOGUE: put(scratch(), 'catalogue.json', JSON.stringify(seededCatalogue(server))) });
}

export function seededSite() {
  const made = emptySite();
  made.env.LIKENESS_MODELS = seededModels();
  return made;
}

/** Its calibration is of made-up embeddings, so it gives rates, but no true ones. */
export async function calibratedSite() {
  const made = seededSite();
  const { name, towers } = await made.open().run(({ models }) => models.model());
  const calibration = { towers: towerKeys(towers), ...calibrate(calibrationSet(200)) };
  made.put(`home/models/calibrations/${name}.json`, JSON.stringify(calibration));
  return made;
}

export function realSite() {
  return site({ LIKENESS_MODELS: MODELS });
}

/** A first run with the real catalogue, whose addresses lead to a local server that has these files. */
export async function mirroredSite(published, faults?) {
  const files = Object.fromEntries(published.map((name) => [name, readFileSync(join(MODELS, name))]));
  const host = await modelHost(files, faults);
  const mirror = scratch();
  cpSync(join(ROOT, 'models'), mirror, { recursive: true });
  const catalogue = JSON.stringify(JSON.parse(readFileSync(join(mirror, 'catalogue.json'), 'utf8')), (key, value) =>
    key === 'urls' ? value.map((url) => host.url + new URL(url).pathname) : value,
  );
  return site({ LIKENESS_CATALOGUE: put(mirror, 'catalogue.json', catalogue) });
}
