import { readdirSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { modelHost } from '../support/server.ts';
import { emptySite, SEEDED, seededModels, seededSite } from '../support/site.ts';

const INSTALL = ['models', 'install', '--accept-licence', '--use'];
const inUse = ({ models }) => models.filter((model) => model.inUse).map(({ name }) => name);

test('without a terminal it shows the licences, asks nothing and fetches nothing', async () => {
  const host = await modelHost(SEEDED);
  const { cli } = emptySite(host.url);
  expect(await cli('models', 'install')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--use research'),
  });
  const { status, stderr } = await cli('models', 'install', '--use', 'research');
  expect(status).toBe(2);
  expect(stderr).toMatch(/Research terms[^]*--accept-licence/);
  expect(host.requests).toEqual([]);
});

test('casework never gets a research-only model, even one that is installed', async () => {
  const { json, cli } = emptySite((await modelHost(SEEDED)).url);
  expect(inUse(await json(...INSTALL, 'research'))).toEqual(['strict', 'squares']);
  expect(inUse(await json(...INSTALL, 'casework'))).toEqual(['open', 'squares']);
  expect((await cli(...INSTALL, 'casework', 'strict')).stderr).toContain('does not allow casework');
  expect(inUse(await json('models', 'list'))).toEqual(['open', 'squares']);
});

test('goes on to the next model and says so, and can be repeated after an interruption', async () => {
  const host = await modelHost(SEEDED, { 'strict.onnx': ['wrong', 'forbidden'], 'squares.onnx': ['cut'] });
  const { cli, json } = emptySite(host.url);
  const { status, stderr } = await cli(...INSTALL, 'research');
  expect(status).toBe(1);
  expect(stderr).toMatch(/wrong SHA-256.*Going on to The open model[^]*No face detector could be downloaded/);
  expect(inUse(await json(...INSTALL, 'research'))).toEqual(['open', 'squares']);
  expect(host.requests.filter(({ name }) => name === 'open.onnx')).toHaveLength(1);
});

test('copies from a folder, which may then go away', async () => {
  const { json } = emptySite();
  const stick = seededModels();
  await json(...INSTALL, 'research', '--from', stick);
  rmSync(stick, { recursive: true });
  expect(inUse(await json('models', 'list'))).toEqual(['strict', 'squares']);
});

test('writes nothing to a --models folder', async () => {
  const { cli, env } = seededSite();
  expect(await cli(...INSTALL, 'research')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is only read'),
  });
  expect(readdirSync(env.LIKENESS_MODELS).toSorted()).toEqual(Object.keys(SEEDED).toSorted());
});

test.runIf(process.platform === 'linux')('doctor names no CUDA library that is there', async () => {
  const { json, put, env, folder } = seededSite();
  put('libcudnn.so.8', '');
  const before = (await json('doctor')).missingForCuda;
  env.LD_LIBRARY_PATH = [folder, env.LD_LIBRARY_PATH].join(':');
  expect((await json('doctor')).missingForCuda).toEqual(before.filter((name) => name !== 'libcudnn.so.8'));
});

test('without TensorFlow search works, and doctor says what training lacks', async () => {
  const { json, put, env } = seededSite();
  const hide = `import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, context, next) => next(name.replace('@tensorflow/', '@absent/'), context) });`;
  env.NODE_OPTIONS = `--import ${pathToFileURL(put('hide.mjs', hide)).href}`;
  expect((await json('doctor')).backends).toEqual([
    { name: 'onnxruntime', version: expect.any(String), device: 'CPU' },
    { name: 'tfjs', problem: expect.stringContaining('training needs it') },
  ]);
  const photo = put('id.png', await photoOf(1));
  expect((await json('search', photo, photo)).candidates[0].score).toBeCloseTo(1);
});
