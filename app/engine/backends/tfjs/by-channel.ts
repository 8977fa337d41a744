// A map with its channels last, and one value a channel. tfjs's own gradients for these take half of a training step.
import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import { tf } from './tensorflow.ts';

/** As a matrix product, since TensorFlow sums slowly over any axes but the last. */
function sumLike(map: Tensor, values: Tensor): Tensor {
  const rows = map.reshape([-1, values.size]);
  return tf.matMul(tf.ones([1, rows.shape[0]]), rows).reshape(values.shape);
}

export function addBias(x: Tensor, bias: Tensor): Tensor {
  return tf.customGrad(() => ({
    value: tf.add(x, bias),
    gradFunc: (dy: Tensor) => [dy.clone(), sumLike(dy, bias)],
  }))(x, bias);
}

export function prelu(x: Tensor, slopes: Tensor): Tensor {
  if (slopes.size !== slopes.shape.at(-1)) return tf.prelu(x, slopes);
  return tf.customGrad((...inputs) => {
    const negative = tf.minimum(x, 0);
    const save = inputs.at(-1);
    if (typeof save === 'function') save([negative, slopes]);
    return {
      value: tf.add(x, tf.mul(negative, tf.sub(slopes, 1))),
      gradFunc: (dy: Tensor, [below, slope]: Tensor[]) => [
        tf.where(tf.less(below!, 0), tf.mul(dy, slope!), dy),
        sumLike(tf.mul(dy, below!), slope!),
      ],
    };
  })(x, slopes);
}
