import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import type { Recipe } from '../../domain/training/recipes.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';

/** Gives a tensor's next value, then what the optimiser remembers of it. Nothing else is kept, so a checkpoint holds it all. */
type Update = (value: Tensor, gradient: Tensor, memory: Tensor[], rate: number, step: number) => Tensor[];

const MOMENTUM = 0.9;
const WEIGHT_DECAY = 5e-4;
const SECOND_MOMENT = 0.999;
const SMALLEST_SIZE = 0.02;

function mix(old: Tensor | undefined, keep: number, fresh: Tensor, take: number): Tensor {
  return tf.add(tf.mul(old ?? 0, keep), tf.mul(fresh, take));
}

export const OPTIMISERS: Record<Recipe['optimiser'], Update> = {
  sgd(value, gradient, [velocity], rate) {
    const next = mix(velocity, MOMENTUM, mix(value, WEIGHT_DECAY, gradient, 1), 1);
    return [mix(value, 1, next, -rate), next];
  },

  // Folding batch norm leaves layers of very different sizes, so each tensor moves in proportion to its own.
  adam(value, gradient, [mean, square], rate, step) {
    const first = mix(mean, MOMENTUM, gradient, 1 - MOMENTUM);
    const second = mix(square, SECOND_MOMENT, tf.square(gradient), 1 - SECOND_MOMENT);
    const unbiased = Math.sqrt(1 - SECOND_MOMENT ** (step + 1)) / (1 - MOMENTUM ** (step + 1));
    const size = tf.maximum(tf.sqrt(tf.mean(tf.square(value))), SMALLEST_SIZE);
    return [
      mix(value, 1, tf.mul(tf.div(first, tf.add(tf.sqrt(second), 1e-10)), size), -rate * unbiased),
      first,
      second,
    ];
  },
};
