import type { Size } from '../domain/faces/geometry.ts';
import { warp } from '../imaging/pixels.ts';

/** The resampling behind alignment and pasting, which a back end may do on its own device. */
export interface Raster {
  warp: typeof warp;
  /**
   * Reads an RGBA picture bilinearly at x, y pairs, and gives the mean of each run of `samples` points.
   * Beyond its outermost pixel centres it is clear.
   */
  sample: (picture: Size & { data: Float32Array }, points: Float32Array, samples: number) => Float32Array;
}

export const PLAIN_RASTER: Raster = {
  warp,
  sample({ width, height, data }, points, samples) {
    const means = new Float32Array((2 * points.length) / samples);
    for (let point = 0; point < points.length / 2; point++) {
      const column = points[2 * point]! - 0.5;
      const row = points[2 * point + 1]! - 0.5;
      if (!(column >= 0 && row >= 0 && column < width - 1 && row < height - 1)) continue;
      const fx = column - (column | 0);
      const fy = row - (row | 0);
      for (let corner = 0, out = 4 * Math.floor(point / samples); corner < 4; corner++) {
        const at = 4 * (((row | 0) + (corner >> 1)) * width + (column | 0) + (corner & 1));
        const share = ((corner & 1 ? fx : 1 - fx) * (corner >> 1 ? fy : 1 - fy)) / samples;
        for (let c = 0; c < 4; c++) means[out + c]! += share * data[at + c]!;
      }
    }
    return means;
  },
};
