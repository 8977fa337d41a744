// The paper's equations 1 to 3. Each pools a channel as Σ W·F over its 49 cells; they differ only in W.
import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import { CELLS } from '../../domain/models/models.ts';
import type { Pooling } from '../../domain/training/recipes.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';

/** Makes a channel whose parameters are all negative an even average, where rescaling would divide by zero. */
const EPSILON = 1e-8;

function rescale(weights: Tensor): Tensor {
  return tf.div(weights, tf.sum(weights, 1, true));
}

/**
 * W from its free parameters, both channels × 49. Training changes the parameters and never W itself:
 * a softmax applied in place, step after step, would flatten W into GAP.
 */
export const POOLING_WEIGHTS: Record<Pooling, (free: Tensor) => Tensor> = {
  gap: (free) => tf.add(tf.mul(free, 0), 1 / CELLS),
  gsc: (free) => free.clone(),
  'gwp-a': (free) => tf.softmax(free),
  'gwp-b': (free) => tf.softmax(tf.relu(free)),
  'gwp-c': (free) => rescale(tf.add(tf.relu(free), EPSILON)),
};

/** The free parameters whose W comes closest to a trained GSC kernel, up to each channel's scale and sign. */
export function freeParameters(pooling: Pooling, kernel: Tensor): Tensor {
  if (pooling === 'gsc') return kernel.clone();
  const shares = POOLING_WEIGHTS['gwp-c'](tf.mul(kernel, tf.sign(tf.sum(kernel, 1, true))));
  if (pooling === 'gwp-c') return shares;
  // Positive throughout, so that option B's relu starts open.
  return tf.log(tf.add(tf.mul(shares, 1000), 1.1));
}
