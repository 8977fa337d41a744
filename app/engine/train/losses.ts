import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import { tf } from '../backends/tfjs/tensorflow.ts';

const ARCFACE_SCALE = 64;

/** Not by `tf.norm`, whose gradient is NaN at 0. */
function unitRows(rows: Tensor): Tensor {
  return tf.mul(rows, tf.rsqrt(tf.add(tf.sum(tf.square(rows), 1, true), 1e-12)));
}

function cosines(rows: Tensor, columns: Tensor): Tensor {
  return tf.matMul(unitRows(rows), unitRows(columns), false, true);
}

/** For each row, one less its cosine with the same row of `targets`, which have length 1; summed. */
export function distillationLoss(embeddings: Tensor, targets: Tensor): Tensor {
  return tf.sum(tf.sub(1, tf.sum(tf.mul(unitRows(embeddings), targets), 1)));
}

/** Each ID photo must score its own spot `margin` above the batch's most similar spot of anybody else. */
export function tripletLoss(ids: Tensor, spots: Tensor, labels: number[], margin: number): Tensor {
  const scores = cosines(ids, spots);
  const own = tf.sum(tf.mul(scores, tf.eye(labels.length)), 1);
  const samePerson = tf.tensor(labels.map((label) => labels.map((other) => Number(label === other))));
  // Pushed below every cosine, so another photo of the same person is never the negative.
  const hardest = tf.max(tf.sub(scores, tf.mul(samePerson, 4)), 1);
  return tf.mean(tf.relu(tf.add(tf.sub(hardest, own), margin)));
}

/** Softmax over each person's centre, with `margin` added to the angle from a face to its own (Deng et al., 2019). */
export function arcFaceLoss(embeddings: Tensor, centres: Tensor, labels: number[], margin: number): Tensor {
  const cosine = cosines(embeddings, centres);
  const sine = tf.sqrt(tf.maximum(tf.sub(1, tf.square(cosine)), 1e-6));
  const turned = tf.sub(tf.mul(cosine, Math.cos(margin)), tf.mul(sine, Math.sin(margin)));
  // Past a half turn the cosine would rise again, so there the margin is a fixed amount.
  const short = tf.step(tf.add(cosine, Math.cos(margin)));
  const penalised = tf.add(tf.mul(short, turned), tf.mul(tf.sub(1, short), tf.sub(cosine, margin * Math.sin(margin))));
  const own = tf.oneHot(labels, centres.shape[0]).toFloat();
  const logits = tf.mul(tf.add(cosine, tf.mul(own, tf.sub(penalised, cosine))), ARCFACE_SCALE);
  return tf.mean(tf.sub(tf.logSumExp(logits, 1), tf.sum(tf.mul(own, logits), 1)));
}
