// Alignment and pasting as tfjs operations. `tf.image.transform` has no native kernel, so pixels are gathered.
import type { Tensor } from '@tensorflow/tfjs-node-gpu';
import { invert, type Size } from '../../../domain/faces/geometry.ts';
import type { Raster } from '../../raster.ts';
import { tf } from './tensorflow.ts';

/** One row of channels for each point. A point past the edge reads the edge. */
function bilinear(pixels: Tensor, { width, height }: Size, x: Tensor, y: Tensor): Tensor {
  const neighbours = (position: Tensor, size: number): [index: Tensor, share: Tensor][] => {
    const exact = tf.clipByValue(tf.sub(position, 0.5), 0, size - 1);
    const first = tf.floor(exact);
    const fraction = tf.sub(exact, tf.floor(exact));
    return [
      [first.toInt(), tf.sub(1, fraction)],
      [tf.minimum(tf.add(first, 1), size - 1).toInt(), fraction],
    ];
  };
  const columns = neighbours(x, width);
  const terms = neighbours(y, height).flatMap(([row, down]) =>
    columns.map(([column, across]) =>
      tf.mul(
        tf.gather(pixels, tf.add(tf.mul(row, tf.scalar(width, 'int32')), column)).toFloat(),
        tf.mul(down, across).expandDims(1),
      ),
    ),
  );
  return tf.addN(terms);
}

/** 1 for each point at least `margin` inside the picture, as a column. */
function within({ width, height }: Size, x: Tensor, y: Tensor, margin: number): Tensor {
  const room = tf.minimum(tf.minimum(x, tf.sub(width, x)), tf.minimum(y, tf.sub(height, y)));
  return tf.greaterEqual(room, margin).toFloat().expandDims(1);
}

export const raster: Raster = {
  warp(source, transform, { width, height }, outside) {
    const { a, b, tx, ty } = invert(transform);
    const data = tf.tidy(() => {
      const x = tf.range(0.5, width).as2D(1, -1);
      const y = tf.range(0.5, height).as2D(-1, 1);
      const u = x.mul(a).sub(y.mul(b)).add(tx).flatten();
      const v = x.mul(b).add(y.mul(a)).add(ty).flatten();
      const colours = bilinear(tf.tensor(source.data, [source.data.length / 3, 3], 'int32'), source, u, v);
      return Uint8Array.from(
        colours
          .sub(outside)
          .mul(within(source, u, v, 0))
          .add(outside)
          .round()
          .dataSync(),
      );
    });
    return { width, height, data };
  },

  sample: (picture, points, samples) =>
    tf.tidy(() => {
      const [x, y] = tf.unstack(tf.tensor(points, [points.length / 2, 2]), 1);
      const colours = bilinear(tf.tensor(picture.data, [picture.data.length / 4, 4]), picture, x!, y!);
      return colours
        .mul(within(picture, x!, y!, 0.5))
        .reshape([-1, samples, 4])
        .mean(1)
        .dataSync<'float32'>();
    }),
};
