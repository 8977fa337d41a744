import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explainCandidate } from '../../app/services/search/results.ts';
import { draw, putPeople } from '../support/drawn.ts';
import { has, ROOT } from '../support/real.ts';
import { seededSite } from '../support/site.ts';

async function setUp(people = 30) {
  const site = seededSite();
  await putPeople(site, people);
  return { ...site, read: (path) => readFileSync(join(site.folder, path)) };
}

const TRAIN = ['train', 'people', '--everyone', '--batch', '8'];

describe.runIf(has.tensorflow)('training on the command line', () => {
  test.runIf(process.platform !== 'win32')(
    'a stopped training resumes to the very same towers, which --model then uses',
    async () => {
      const { json, cli, read, env, folder, open } = await setUp();
      const command = [...TRAIN, '--preset', 'paper', '--rate', '0.01', '--steps', '20', '--output'];
      await json(...command, 'unbroken');

      const child = spawn(process.execPath, [join(ROOT, 'bin/likeness'), ...command, 'stopped'], { env, cwd: folder });
      let said = '';
      child.stderr.on('data', (text) => (said += text).includes('Training') && !child.killed && child.kill('SIGINT'));
      expect(await once(child, 'close')).toEqual([1, null]);
      expect(said).toMatch(/Stopped after step \d+ of 20/);
      expect((await cli(...command, 'stopped', '--seed', '2')).stderr).toContain('other data or settings');
      await json(...command, 'stopped');
      for (const file of ['id.onnx', 'spot.onnx', 'card.json'])
        expect(read(`stopped/${file}`).equals(read(`unbroken/${file}`))).toBe(true);

      const { stdout, stderr } = await cli(
        '--json',
        '--model',
        'stopped',
        'search',
        'people/3/1.png',
        'people/3/2.png',
      );
      expect(JSON.parse(stdout)).toMatchObject({ model: join(folder, 'stopped'), candidates: [{ rank: 1 }] });
      expect(stderr).toContain('research only');
      const { weights, contributions } = await open().run(explainCandidate, { searchId: 1, faceId: 2 });
      expect(weights.id.average).not.toEqual(weights.spot.average);
      expect(contributions.cells.reduce((sum, cell) => sum + cell, contributions.bias)).toBeCloseTo(
        JSON.parse(stdout).candidates[0].score,
        4,
      );
    },
  );

  test('a diverging loss stops it with a reason, and no model', async () => {
    const { cli, folder } = await setUp();
    const result = await cli(...TRAIN, '--preset', 'paper', '--rate', '1e12', '--steps', '30', '--output', 'model');
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/diverged at step \d+.*lower rate/) });
    expect(existsSync(join(folder, 'model/card.json'))).toBe(false);
  });

  test('cross-validation trains five models, all on the tfjs back end if asked', async () => {
    const { json, put } = await setUp();
    put('people/0/damaged.png', 'text');
    const { runs } = await json('--backend', 'tfjs', ...TRAIN, '--steps', '1', '--cross-validate', '--output', 'folds');
    expect(runs.map(({ leftOut }) => leftOut).toSorted((p, q) => p - q)).toEqual([0, 1, 1, 1, 1]);
    expect(runs.map(({ kept }) => kept.pairs)).toEqual(Array(5).fill(6 * 12));
  });

  test('pretraining learns from random weights, and keeps its most accurate checkpoint', async () => {
    const { json } = await setUp();
    const options = [
      '--everyone',
      '--width',
      '0.1',
      '--batch',
      '16',
      '--steps',
      '45',
      '--rate',
      '0.02',
      '--validate-every',
      '15',
    ];
    const [{ losses, validations, kept }] = (await json('pretrain', 'people', ...options, '--output', 'new')).runs;
    // Giving every face one embedding would get no lower than 64 · 0.5 · sin 0.5 = 15.3.
    expect(losses.slice(-10).reduce((sum, loss) => sum + loss) / 10).toBeLessThan(13);
    expect(validations.map(({ step }) => step)).toEqual([15, 30, 45]);
    expect(kept.accuracy).toBe(Math.max(...validations.map(({ accuracy }) => accuracy)));
  });

  test('pretraining takes aligned crops, in which no face is looked for', async () => {
    const { json, put } = seededSite();
    for (let n = 0; n < 20; n++)
      put(`crops/${n >> 1}/${n}.png`, await draw([], { width: 112, height: 112, take: n }).png().toBuffer());
    const options = ['--aligned', '--everyone', '--width', '0.1', '--batch', '8', '--steps', '2', '--output', 'new'];
    expect((await json('pretrain', 'crops', ...options)).runs[0].losses).toHaveLength(2);
  });

  test.each([
    ['random-matching', [], 3, 'scores'],
    ['occlusion-impact', [], 6, 'rates'],
    ['ablation', ['--steps', '1'], 10, 'losses'],
  ])('the experiment %s writes its table and plots', async (name, options, rows, plot) => {
    const { json, read } = await setUp(45);
    await json('experiment', name, 'people', '--output', 'found', ...options);
    expect(
      String(read(`found/${name}.md`))
        .trim()
        .split('\n'),
    ).toHaveLength(rows + 2);
    expect(String(read(`found/${name}-${plot}.svg`))).toMatch(/^<svg[^]*<path/);
  });
});
