import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isMeasurablyWorse } from '../../app/domain/statistics/metrics.ts';
import { writeOnnx } from '../../app/engine/onnx/file.ts';
import { listSearches } from '../../app/services/search/results.ts';
import { putPeople } from '../support/drawn.ts';
import { seededResNet, squareDetector } from '../support/networks.ts';
import { has, ROOT } from '../support/real.ts';
import { seededSite } from '../support/site.ts';

async function setUp(people = 16) {
  const site = seededSite();
  await putPeople(site, people);
  return site;
}

const SEARCH = ['search', 'people/3/1.png', 'people/3/2.png', 'people/4/2.png'];
const inUse = ({ models }) => models.find((model) => model.inUse && model.architecture === 'arcface').name;

test('pairs from a folder and a sheet are counted once, and a wrong label is found and mended', async () => {
  const { json, put } = await setUp();
  await json('pairs', 'add', 'people');
  expect(await json('pairs', 'add', 'people')).toMatchObject({ people: 16, photos: 48, same: 32, doubts: [] });

  const rows = [
    '1/2.png,1/3.png,no',
    '1/1.png,2/1.png,no',
    '1/1.png,gone.png,yes',
    '5/1.png,6/2.png,yes',
    '6/2.png,5/1.png,no',
    '7/1.png,7/2.png,maybe',
  ];
  const sheet = put('people/pairs.csv', ['ID photo,spot,same', ...rows].join('\n'));
  const { added, doubts, different } = await json('pairs', 'add', sheet);
  expect(added.problems).toEqual(
    [/^Row 4: .*no such file/, /^Row 6: Row 5 gives this pair the other label/, /^Row 7: .*yes or no/].map((each) =>
      expect.stringMatching(each),
    ),
  );
  expect([different, doubts]).toMatchObject([2, [{ doubt: expect.stringContaining('other pairs make them one') }]]);

  await json('pairs', 'label', String(doubts[0].idFace), String(doubts[0].spotFace), 'same');
  expect(await json('pairs', 'add', sheet)).toMatchObject({ people: 16, same: 33, different: 1, doubts: [] });
});

test('an added ResNet is checked, evaluated, promoted and rolled back', async () => {
  const { json, cli, put } = await setUp();
  const add = (name, file) =>
    cli('models', 'add', name, file, '--licence', 'MIT', '--mean', '127.5', '--deviation', '127.5');
  for (const bytes of ['text', writeOnnx(squareDetector())])
    expect(await add('own', put('wrong.onnx', bytes))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is not an ONNX network that'),
    });
  expect((await add('../own', 'wrong.onnx')).stderr).toContain("A model's name");
  expect((await add('own', put('resnet.onnx', writeOnnx(seededResNet())))).status).toBe(0);

  expect((await json('--model', 'own', 'evaluate', '--protocol', 'id-spot', 'people')).rank1).toBe(1);
  expect(inUse(await json('models', 'use', 'own'))).toBe('own');
  expect((await json(...SEARCH)).model).toBe('own');
  expect(inUse(await json('models', 'rollback'))).toBe('strict');
  expect((await cli('models', 'rollback')).stderr).toContain('No model has been promoted');
});

describe.runIf(has.tensorflow)('retraining on the command line', () => {
  test('a model that was tested on too few people is promoted only by force, and old searches keep their scores', async () => {
    const { json, cli, open } = await setUp();
    const first = await json(...SEARCH);
    expect((await cli('retrain', 'start')).stderr).toContain('too few pairs');
    await json('pairs', 'add', 'people');
    const { outcome, progress } = await json('retrain', 'start', '--preset', 'full');
    expect(outcome).toMatchObject({ verdict: 'too-little', people: 4, pairs: 8 });
    expect(progress.losses.at(-1)).toBeLessThan(progress.losses[0]);
    expect(outcome.weights.after).not.toEqual(outcome.weights.before);

    expect(await cli('models', 'use', 'retrained-1')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Too little to tell'),
    });
    await json('models', 'use', 'retrained-1', '--force');
    const second = await json(...SEARCH);
    expect(second.model).toBe('retrained-1');
    expect(second.candidates[0].score).not.toBe(first.candidates[0].score);
    expect(
      open()
        .run(listSearches, { caseId: 1 })
        .map(({ model }) => model),
    ).toEqual(['retrained-1', 'strict']);

    expect(await json('retrain', 'start', '--preset', 'quick')).toMatchObject({ base: 'retrained-1', state: 'done' });
    await json('models', 'rollback');
    expect((await json(...SEARCH)).candidates).toEqual(first.candidates);
  });

  test.runIf(process.platform !== 'win32')(
    'a paused and a killed retraining end as an unbroken one does, and a cancelled one leaves nothing',
    async () => {
      const { json, cli, env, folder, workspace } = await setUp();
      await json('pairs', 'add', 'people');
      async function interrupted(args, act) {
        const child = spawn(process.execPath, [join(ROOT, 'bin/likeness'), 'retrain', ...args], { env, cwd: folder });
        let acted;
        child.stderr.on('data', (text) => String(text).includes('Training') && (acted ??= act(child)));
        await once(child, 'close');
      }
      const start = ['start', '--preset', 'quick'];
      const model = (id) => join(workspace, 'retrained-models', `retrained-${id}`);

      await json('retrain', ...start);
      await interrupted(start, (child) => child.kill('SIGINT'));
      expect(await json('retrain', 'show', '2')).toMatchObject({ state: 'paused', problem: null });
      await interrupted(['resume', '2'], (child) => child.kill('SIGKILL'));
      expect(await json('retrain', 'show', '2')).toMatchObject({
        state: 'paused',
        problem: expect.stringContaining('interrupted'),
      });
      await json('retrain', 'resume', '2');
      expect(readFileSync(join(model(2), 'spot.onnx')).equals(readFileSync(join(model(1), 'spot.onnx')))).toBe(true);

      await interrupted(start, (child) => child.kill('SIGINT'));
      expect((await json('retrain', 'cancel', '3')).state).toBe('cancelled');
      expect(existsSync(model(3))).toBe(false);
      expect((await cli('retrain', 'resume', '3')).stderr).toContain('was cancelled');
      const { entries } = await json('audit', 'list');
      const logged = (retraining) =>
        entries.flatMap(({ action, ids }) =>
          ids === JSON.stringify({ retraining }) ? action.replace('retraining-', '') : [],
        );
      expect([1, 2, 3].map(logged)).toEqual([
        ['retraining', 'finished'],
        ['retraining', 'paused', 'resumed', 'resumed', 'finished'],
        ['retraining', 'paused', 'cancelled'],
      ]);
    },
  );

  test('an adapter is calibrated on other people, set aside if it is worse, and used by default once in place', async () => {
    const site = seededSite();
    await putPeople(site, 1000, (person) => (person % 8 === 0 ? 2 : 1));
    const { status, stdout, stderr } = await site.cli('--json', 'adapt', 'people', '--everyone', '--steps', '4');
    const { model, folder, figures } = JSON.parse(stdout);
    // An adapted tower also looks in a mirror, where the seeded one knows nobody.
    expect([status, stderr]).toEqual([1, expect.stringContaining('not installed')]);
    expect(figures.filter(({ before }) => isMeasurablyWorse(before, before))).toEqual([]);
    expect((await site.json('compare', 'people/8/1.png', 'people/8/2.png')).model).toBe('strict');
    cpSync(folder, join(folder, '../strict'), { recursive: true });
    const [card, { data }] = ['card.json', 'calibration.json'].map((name) =>
      JSON.parse(readFileSync(join(folder, name), 'utf8')),
    );
    expect([model, card.licence.name, card.data.people, data.people]).toEqual([
      'strict-adapted',
      'Research terms',
      800,
      200,
    ]);
    expect(await site.json('search', 'people/8/1.png', 'people/8/2.png')).toMatchObject({
      model,
      candidates: [{ falseMatchRate: expect.any(Number) }],
    });
    expect((await site.json('evaluate', '--protocol', 'id-spot', 'people')).trainedOn).toBeGreaterThan(300);
  });
});
