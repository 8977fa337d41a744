// One pass of the YuNet network.
import type { Detection } from '../../domain/faces/faces.ts';
import { boxAround, type Point } from '../../domain/faces/geometry.ts';
import type { Preprocessing } from '../../domain/models/models.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import type { Backend } from '../backends/backend.ts';
import type { Graph } from '../onnx/graph.ts';
import { takingPixels } from '../onnx/taking-pixels.ts';
import { pixelTensor } from '../tensor.ts';
import { CELL, STRIDES, withJoinedHeads } from './yunet-heads.ts';

/** The input's sides must be multiples of this. */
export const LARGEST_STRIDE = 32;

/** Views up to this side stay on the CPU. They are too small to gain from a GPU, and so a face's landmarks never depend on one. */
export const LARGEST_VIEW = 128;

/** Every cell whose confidence reaches `floor`, in the input's coordinates. */
export type Pass = (input: Pixels, floor: number) => Promise<Detection[]>;

function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

function detectionAt(values: Float32Array, [column, row]: Point, stride: number, confidence: number): Detection {
  const point = (at: number): Point => [(column + values[at]!) * stride, (row + values[at + 1]!) * stride];
  const side = (at: number): number => Math.exp(values[at]!) * stride;
  return {
    box: boxAround(point(CELL.bbox), side(CELL.bbox + 2), side(CELL.bbox + 3)),
    landmarks: [0, 2, 4, 6, 8].map((at) => point(CELL.kps + at)),
    confidence,
  };
}

/** The cells whose `obj` value reaches `least`. */
function likelyCells(data: Float32Array, least: number): number[] {
  const cells: number[] = [];
  const { obj, length }: typeof CELL = CELL;
  for (let at = obj; at < data.length; at += length) if (data[at]! >= least) cells.push((at - obj) / length);
  return cells;
}

export async function loadYunet(backend: Backend, published: Graph, preprocessing: Preprocessing): Promise<Pass> {
  const { graph, logits } = withJoinedHeads(published);
  const network = await backend.load(
    takingPixels(graph, preprocessing),
    ({ data }) => data.length > 3 * LARGEST_VIEW ** 2,
  );
  const chanceOf = logits ? sigmoid : Number;

  return async (pixels, floor) => {
    // The confidence is the root of two chances' product, so most cells are ruled out by one of them.
    const least = logits ? -Math.log(floor ** -2 - 1) : floor ** 2;
    return (await network(pixelTensor(pixels))).flatMap(({ data }, level) => {
      const stride = STRIDES[level]!;
      const columns = pixels.width / stride;
      return likelyCells(data, least).flatMap((cell) => {
        const values = data.subarray(cell * CELL.length);
        const confidence = Math.sqrt(chanceOf(values[CELL.cls]!) * chanceOf(values[CELL.obj]!));
        const place: Point = [cell % columns, Math.floor(cell / columns)];
        return confidence >= floor ? detectionAt(values, place, stride, confidence) : [];
      });
    });
  };
}
