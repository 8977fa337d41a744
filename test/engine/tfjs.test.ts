import { describe, expect, test } from 'vitest';
import { scoreOf } from '../../app/domain/faces/embeddings.ts';
import { openBackend } from '../../app/engine/backends/index.ts';
import { drawPixels } from '../support/drawn.ts';
import { embedderOf, specOf } from '../support/engine.ts';
import { seededTower } from '../support/networks.ts';
import { noise } from '../support/random.ts';
import { has } from '../support/real.ts';

const crop = (person) => drawPixels([{ person, x: 0, y: 0, side: 112 }], { width: 112, height: 112 });
const tensorflow = async () => (await import('../../app/engine/backends/tfjs/tensorflow.ts')).tf;

describe.runIf(has.tensorflow)('the tfjs back end', () => {
  test.each(['gsc', 'gap', 'dense'])('agrees with onnxruntime on a tower with a %s head', async (head) => {
    const spec = specOf(seededTower(1, head));
    const ours = await embedderOf(await openBackend('tfjs'), spec);
    const theirs = await embedderOf(await openBackend('onnxruntime'), spec);
    for (const person of [1, 2, 3])
      expect(scoreOf(await ours(crop(person)), await theirs(crop(person)))).toBeGreaterThan(0.999_999);
    expect(scoreOf(await ours(crop(1)), await theirs(crop(2)))).toBeLessThan(0.9999);
  });

  test('gives gradients that agree with finite differences', async () => {
    const tf = await tensorflow();
    const { interpret, uploadWeights } = await import('../../app/engine/backends/tfjs/interpreter.ts');
    const graph = seededTower(1);
    const weights = uploadWeights(graph);
    const input = tf.tensor(noise('input', 2 * 3 * 112 * 112), [2, 3, 112, 112]);
    for (const {
      inputs: [, name],
    } of graph.nodes.filter(({ op }) => op === 'Conv')) {
      const loss = (weight) => interpret(graph, new Map(weights).set(name, weight), input)[0].square().sum();
      const start = weights.get(name)!;
      const gradient = tf.grad(loss)(start);
      const step = gradient.div(gradient.norm()).mul(0.003);
      const slope = loss(start.add(step))
        .sub(loss(start.sub(step)))
        .div(0.006);
      expect(slope.div(gradient.norm()).arraySync()).toBeCloseTo(1, 1);
    }
  });
});
