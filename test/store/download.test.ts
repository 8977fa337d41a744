import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { download } from '../../app/formats/models/download.ts';
import { put, scratch } from '../support/files.ts';
import { noise } from '../support/random.ts';
import { modelHost } from '../support/server.ts';

const BYTES = Buffer.from(noise('model', 50_000).buffer);

async function setUp(...faults) {
  const { url, requests } = await modelHost({ model: BYTES }, { model: faults });
  const folder = scratch();
  const progress: unknown[] = [];
  const options = { fetch, onProgress: (...now) => progress.push(now) };
  return {
    folder,
    requests,
    progress,
    get: () => download(`${url}/model`, join(folder, 'model'), hash('sha256', BYTES), options),
    whole: () => readdirSync(folder).join() === 'model' && readFileSync(join(folder, 'model')).equals(BYTES),
  };
}

test('follows a redirect and reports progress', async () => {
  const { get, whole, progress } = await setUp('redirect');
  await get();
  expect(whole()).toBe(true);
  expect(progress.at(-1)).toEqual([BYTES.length, BYTES.length]);
});

test.each(['none', 'redirect', 'no-range'])('goes on after a cut connection (next fault: %s)', async (next) => {
  const { get, whole, folder, requests } = await setUp('cut', next);
  await expect(get()).rejects.toThrow('could not be reached');
  expect(readdirSync(folder)).toEqual(['model.part']);
  await get();
  expect(whole()).toBe(true);
  expect(requests.at(-1)!.range).toBe('bytes=100000-');
});

test('keeps nothing of wrong bytes', async () => {
  const { get, folder } = await setUp('wrong');
  await expect(get()).rejects.toThrow('wrong SHA-256');
  expect(readdirSync(folder)).toEqual([]);
});

test.each([
  ['damaged', Buffer.from('junk')],
  ['too long', Buffer.concat([BYTES, BYTES])],
  ['complete', BYTES],
])('ends well from a leftover part that is %s', async (_, part) => {
  const { get, whole, folder } = await setUp();
  put(folder, 'model.part', part);
  await get();
  expect(whole()).toBe(true);
});
