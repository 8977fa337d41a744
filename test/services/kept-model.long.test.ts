import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { photoOf } from '../support/drawn.ts';
import { emptySite, seededModels, seededSite } from '../support/site.ts';

async function searcher({ json, put }) {
  const photo = put('id.png', await photoOf(1));
  return async (...options) => (await json(...options, 'search', photo, photo)).model;
}

test('a workspace with searches keeps its model when a better one comes, until an admin takes the offer', async () => {
  const site = seededSite();
  const search = await searcher(site);
  const better = join(site.env.LIKENESS_MODELS, 'strict.onnx');
  const aside = join(site.folder, 'strict.onnx');
  renameSync(better, aside);
  expect([await search(), (await site.json('models', 'list')).offer]).toEqual(['open', null]);

  renameSync(aside, better);
  expect([await search(), await search('--workspace', 'new')]).toEqual(['open', 'strict']);
  expect([await search('--model', 'strict'), await search()]).toEqual(['strict', 'open']);
  expect((await site.cli('models', 'list')).stdout).toContain('likeness models use strict');

  expect((await site.json('models', 'use', 'strict')).offer).toBeNull();
  expect(await search()).toBe('strict');
  await site.json('models', 'rollback');
  expect(await search()).toBe('open');
});

test('a model that is named for one search is not kept, and neither is one that has gone', async () => {
  const site = seededSite();
  const search = await searcher(site);
  expect([await search('--model', 'open'), await search()]).toEqual(['open', 'strict']);
  renameSync(join(site.env.LIKENESS_MODELS, 'strict.onnx'), join(site.folder, 'strict.onnx'));
  expect(await search()).toBe('open');
});

test('installing changes the model of the workspace in which it is done, and of no other with searches', async () => {
  const site = emptySite();
  const search = await searcher(site);
  const install = (use) => site.json('models', 'install', '--accept-licence', '--from', seededModels(), '--use', use);
  expect((await install('casework')).offer).toBe('strict');
  expect([await search(), await search('--workspace', 'other')]).toEqual(['open', 'open']);
  await install('research');
  expect([await search(), await search('--workspace', 'other')]).toEqual(['strict', 'open']);
  expect((await site.json('audit', 'list')).entries.map(({ action }) => action)).toContain('promotion');
  await site.json('models', 'rollback');
  expect(await search()).toBe('open');

  await site.json('models', 'use', 'strict');
  await install('casework');
  expect(await search()).toBe('open');
});
