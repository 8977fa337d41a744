import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { photoOf, photoOfTwo } from '../support/drawn.ts';
import { has } from '../support/real.ts';
import { emptySite, seededSite } from '../support/site.ts';

async function setUp() {
  const site = seededSite();
  site.put('id.png', await photoOf(2));
  for (const person of [0, 1, 2, 3]) site.put(`stills/${person}.png`, await photoOf(person, 1));
  return { ...site, path: (name) => join(site.folder, name) };
}

test('search ranks the given files alone, under the paths given, with a receipt for each', async () => {
  const { json, put, path } = await setUp();
  put('stills/bad.jpg', 'text');
  const first = await json('search', 'id.png', 'stills', '--top', '3');
  expect(first.model).toBe('strict');
  expect(first.candidates.map(({ rank }) => rank)).toEqual([1, 2, 3]);
  expect(first.candidates[0]).toMatchObject({
    file: path('stills/2.png'),
    box: [64, 48, 64, 64],
    falseMatchRate: null,
  });
  expect(first.receipts.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok', 'ok', 'unreadable']);
  expect(first.receipts[0]).toEqual({ file: path('id.png'), status: 'ok', faces: 1, reason: null });

  const copies = await Promise.all(['copy.png', 'again.png'].map(async (name) => put(name, await photoOf(2, 1))));
  const second = await json('search', 'id.png', ...copies);
  expect(second.candidates).toMatchObject(copies.map((file) => ({ file, score: first.candidates[0].score })));
  expect(second.receipts.map(({ status }) => status)).toEqual(['duplicate', 'duplicate', 'duplicate']);
});

test('compare scores as search does, and stores no image', async () => {
  const { json, workspace, path } = await setUp();
  const { pairs } = await json('compare', 'id.png', 'stills');
  expect(existsSync(join(workspace, 'originals'))).toBe(false);
  const { candidates } = await json('search', 'id.png', 'stills');
  expect(pairs.toSorted((p, q) => q.score - p.score)).toEqual(
    candidates.map(({ file, score, falseMatchRate, falseMatchRange, standsOut, unsuitable }) => ({
      id: path('id.png'),
      spot: file,
      score,
      falseMatchRate,
      falseMatchRange,
      standsOut,
      unsuitable,
    })),
  );
});

test('takes the main face of an ID photo with several, and says so', async () => {
  const { cli, put } = await setUp();
  const { stdout, stderr } = await cli('search', put('two.png', await photoOfTwo(1, 3)), 'stills');
  expect(stderr).toContain('The ID photo shows 2 faces. The search used its main face, at 240,48,64,64.');
  expect(stdout).toMatch(/^1 .*3\.png$/m);
  expect(stdout).not.toMatch(/identified|%/);
});

test.runIf(process.platform !== 'win32')("a file's name cannot steer the terminal or forge a row", async () => {
  const { cli, put } = await setUp();
  const { stdout } = await cli('search', 'id.png', put('a\u001B[2J\n1 forged.png', await photoOf(1)));
  expect(stdout).toContain(String.raw`a\u001b[2J\u000a1 forged.png`);
});

test('two commands can share a new workspace at once', async () => {
  const { json } = await setUp();
  const [first, second] = await Promise.all([json('search', 'id.png', 'stills'), json('search', 'id.png', 'stills')]);
  expect(first.candidates).toHaveLength(4);
  expect(second.candidates).toEqual(first.candidates);
});

test.runIf(has.tensorflow)('--backend tfjs gives the same ranking', async () => {
  const { json } = await setUp();
  const ours = await json('--backend', 'tfjs', 'compare', 'id.png', 'stills');
  const theirs = await json('compare', 'id.png', 'stills');
  expect(ours.pairs).toEqual(theirs.pairs.map((pair) => ({ ...pair, score: expect.closeTo(pair.score, 4) })));
});

test.each([
  [0, ['--help'], ''],
  [0, ['search', '--help'], ''],
  [2, [], 'Usage'],
  [2, ['search', 'id.png'], 'missing required argument'],
  [2, ['search', 'stills', 'stills'], 'It is a folder'],
  [2, ['search', 'id.png', 'stills', '--top', '0'], 'whole number'],
  [2, ['evaluate', '--protocol', 'other', 'stills'], 'Allowed choices'],
  [1, ['evaluate', '--protocol', 'lfw', 'stills'], 'pairs.txt'],
  [1, ['search', 'missing.png', 'stills'], 'There is no such file'],
  [1, ['search', 'id.png', 'stils'], 'no such file or folder: stils'],
  [1, ['--model', 'other', 'search', 'id.png', 'stills'], 'It has: strict, open'],
  [1, ['--models', 'stills', 'search', 'id.png', 'stills'], 'does not hold a face recogniser'],
])('ends with status %d for %j', async (status, args, message) => {
  const { cli } = await setUp();
  expect(await cli(...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test('says how to get a model when there is none', async () => {
  expect(await emptySite().cli('compare', 'a', 'b')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('likeness models install'),
  });
});
