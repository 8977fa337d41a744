import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scoreOf } from '../../app/domain/faces/embeddings.ts';
import { writeOnnx } from '../../app/engine/onnx/file.ts';
import { runningGraph } from '../../app/engine/tower.ts';
import { embedFiles } from '../../app/services/models/embed-files.ts';
import { DATA, has, MODELS, ROOT, SFACE } from '../support/real.ts';
import { mirroredSite, realSite } from '../support/site.ts';

const CATALOGUE = JSON.parse(readFileSync(join(ROOT, 'models/catalogue.json'), 'utf8'));
const photos = () => globSync(join(DATA, 'london/smiling_front/00*.jpg'));

/** The embeddings of a few real photos, through detection and alignment. */
function embedWith({ run }, files = photos()) {
  return run(async (context) => {
    const { spot } = await embedFiles(context, await context.models.model(), { id: [], spot: files }, { pick: 'main' });
    return spot.map(({ embedding }) => embedding);
  });
}

function leastAgreement(first, second) {
  expect(first.length).toBeGreaterThan(5);
  return Math.min(...first.map((embedding, i) => scoreOf(embedding, second[i])));
}

describe.runIf(has.data)('real weights', () => {
  test('SFace comes from its second source if the first refuses', async () => {
    const { json } = await mirroredSite([SFACE, 'yunet_n_dynamic.onnx'], { [SFACE]: ['forbidden'] });
    const { models } = await json('models', 'install', '--use', 'casework', '--accept-licence');
    expect(models.filter(({ inUse }) => inUse)).toMatchObject([
      { name: 'yunet-n' },
      { name: 'sface-2021-adapted-8bit', tested: true, calibrated: true, licence: { researchOnly: false } },
    ]);
  });

  test("with no need of the hub, y1's checkpoint is downloaded and converted to the same adapted network", async () => {
    const fresh = await mirroredSite(['model-symbol.json', 'model-0000.params', 'yunet_n_dynamic.onnx']);
    const { status, stderr } = await fresh.cli('models', 'install', 'y1', '--use', 'research', '--accept-licence');
    expect(status).toBe(0);
    expect(stderr).not.toContain('403');
    expect(globSync('y1/*', { cwd: join(fresh.folder, 'home/models') })).toEqual([join('y1', 'y1.onnx')]);
    const inPlace = realSite().open({ model: 'y1-adapted-8bit' });
    expect(leastAgreement(await embedWith(fresh.open()), await embedWith(inPlace))).toBeGreaterThan(0.999_99);
  });

  test.each(['y1', 'mtcnn'])('converting %s gives the file that the catalogue pins', async (name) => {
    const { format, files, conversions } = CATALOGUE.find((entry) => entry.name === name);
    const paths = files.map((file) => join(MODELS, file.name));
    const bytes = await realSite()
      .open()
      .run(({ engine }) => engine.run('convert', { format, paths }));
    expect({ sha256: hash('sha256', bytes), bytes: bytes.length }).toEqual({
      sha256: conversions[0].sha256,
      bytes: conversions[0].bytes,
    });
  });

  test('the 8-bit towers are still those that stored searches name', async () => {
    const { spot } = (
      await realSite()
        .open()
        .run(({ models }) => models.model('y1-adapted-8bit'))
    ).towers;
    const digests = [spot, spot.forPlain].map(async (spec) =>
      hash('sha256', writeOnnx(await runningGraph(spec))).slice(0, 12),
    );
    // Other weights need another key, and the old ones must stay loadable, or earlier searches no longer replay.
    expect([spot.key, ...(await Promise.all(digests))]).toEqual([
      'y1@53edd02f9fc4+a318a786d0af leaning on y1@53edd02f9fc4 in 8 bits@23fdf49809ca',
      '9bdaeba85c28',
      'b4ae14642ce9',
    ]);
  });

  test.runIf(has.tensorflow)('both back ends agree to a cosine of 0.9999, with each model and detector', async () => {
    const tfjs = realSite().open({ backend: 'tfjs' });
    // In 8 bits, a landmark that differs in its last digit can change how every layer rounds.
    for (const [model, detector] of [
      ...['yunet-n', 'yunet-s', 'mtcnn'].map((each) => ['y1-adapted', each]),
      ['sface-2021-adapted', 'yunet-n'],
      ['w600k-mbf', 'yunet-n'],
    ]) {
      // TensorFlow loads once in a process, so one workbench serves them all.
      tfjs.run(({ settings }) => Object.assign(settings, { model, detector }));
      expect(
        leastAgreement(await embedWith(tfjs), await embedWith(realSite().open({ detector, model }))),
      ).toBeGreaterThan(0.9999);
    }
  });

  test('memory stays flat over 2,000 images', async () => {
    const workbench = realSite().open({ model: 'y1-adapted-8bit' });
    const files = globSync(join(DATA, 'lfw/*/*_0001.jpg'));
    // V8 goes on enlarging each worker's young generation until it has had about 1,500 images.
    const workers = workbench.run(({ engine }) => engine.workers);
    for (let pass = 0; pass < workers; pass++) await embedWith(workbench, files.slice(0, 1750));
    const before = process.memoryUsage.rss();
    expect(await embedWith(workbench, files.slice(2000, 4000))).toHaveLength(2000);
    // Keeping just each decoded image would take 375 MB.
    expect(process.memoryUsage.rss() - before).toBeLessThan(100e6);
  });
});
