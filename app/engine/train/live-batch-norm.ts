import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import { OPERATORS, type Operator } from '../backends/tfjs/operators.ts';
import { tf } from '../backends/tfjs/tensorflow.ts';
import { withChannelsLast } from '../backends/tfjs/value.ts';

/** The operators of a training pass, in which batch norm uses the batch's own statistics and reports them by name. */
export function withLiveBatchNorm(report?: (name: string, statistic: Tensor) => void): typeof OPERATORS {
  const live: Operator = (node, [input, gamma, beta]) => {
    const x = input!.tensor.rank === 4 ? { tensor: withChannelsLast(input!), channelsLast: true } : input!;
    const axes = [...x.tensor.shape.keys()].slice(0, -1);
    const mean = tf.mean(x.tensor, axes);
    // Not by squaredDifference, whose gradient does not broadcast.
    const variance = tf.mean(tf.square(tf.sub(x.tensor, mean)), axes);
    report?.(node.inputs[3]!, mean);
    report?.(node.inputs[4]!, variance);
    return OPERATORS.BatchNormalization!(node, [x, gamma!, beta!, { tensor: mean }, { tensor: variance }]);
  };
  return { ...OPERATORS, BatchNormalization: live };
}
