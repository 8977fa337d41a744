import { expect, test } from 'vitest';
import { align } from '../../app/engine/align.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { loadDetector } from '../../app/engine/detect/index.ts';
import { Pyramid } from '../../app/imaging/pyramid.ts';
import { drawPixels } from '../support/drawn.ts';
import { embedderOf, specOf } from '../support/engine.ts';
import { seededTower, squareDetector } from '../support/networks.ts';
import { has } from '../support/real.ts';

test.runIf(has.tensorflow)('the tfjs back end holds no more tensors after 2,000 images than after one', async () => {
  const backend = await openBackend('tfjs');
  const { tf } = await import('../../app/engine/backends/tfjs/tensorflow.ts');
  const detect = await loadDetector(backend, specOf(squareDetector(), 'yunet'));
  const tower = await embedderOf(backend, specOf(seededTower(1)));
  const counts = new Set();
  for (let person = 0; person < 2000; person++) {
    const image = new Pyramid(drawPixels([{ person, x: 8, y: 8 }], { width: 80, height: 80 }));
    const [face] = await detect(image);
    await tower(align(image, face));
    counts.add(`${tf.memory().numTensors} ${tf.backend().numDataIds()}`);
  }
  expect(counts.size).toBe(1);
});
