// The whole job on real weights and photos that need only npm. They are third parties' copies, for tests alone.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { convertMtcnn } from '../../app/engine/convert/mtcnn.ts';
import { writeOnnx } from '../../app/engine/onnx/file.ts';
import { explainCandidate, listCandidates } from '../../app/services/search/results.ts';
import { put, scratch } from '../support/files.ts';
import { ROOT } from '../support/real.ts';
import { entry, site } from '../support/site.ts';
import { mtcnnAsTfjs } from '../support/tflite.ts';

const fetched = (path) => join(ROOT, '.tools', 'test-weights', path);

test('a face from one photo is found first in another photo of that person', async () => {
  const { manifest, shard } = mtcnnAsTfjs(
    ['p', 'r', 'o'].map((net) => readFileSync(fetched(`android/src/main/assets/${net}net.tflite`))),
  );
  const files = {
    mobilefacenet: readFileSync(fetched('model/fr_feature.onnx')),
    mtcnn: writeOnnx(convertMtcnn([manifest, shard])),
  };
  const models = scratch();
  for (const [name, bytes] of Object.entries(files)) put(models, `${name}.onnx`, bytes);
  const catalogue = [
    entry('mobilefacenet', files.mobilefacenet),
    entry('mtcnn', files.mtcnn, { architecture: 'mtcnn' }),
  ];
  const made = site({
    LIKENESS_MODELS: models,
    LIKENESS_CATALOGUE: put(models, 'catalogue.json', JSON.stringify(catalogue)),
  });

  // Model-labelled: the main face of sample 3 is also the face on the right of sample 1.
  const stills = [1, 2, 4, 5, 6].map((n) => fetched(`demo/sample${n}.jpg`));
  const [first, second, ...rest] = (await made.json('search', fetched('demo/sample3.jpg'), ...stills)).candidates;
  expect(basename(first.file)).toBe('sample1.jpg');
  expect(first.box[0]).toBeGreaterThan(1400);
  expect(first.score - second.score).toBeGreaterThan(0.3);
  expect(rest.length).toBeGreaterThan(12);

  const { run } = made.open();
  const [{ face }] = await run(listCandidates, { searchId: 1, offset: 0, limit: 1 });
  const { weights, contributions } = await run(explainCandidate, { searchId: 1, faceId: face.id });
  expect(weights.spot.channels).toHaveLength(512);
  expect(contributions.cells.reduce((sum, cell) => sum + cell, contributions.bias)).toBeCloseTo(first.score, 4);
});
