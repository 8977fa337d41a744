// One pass of the YuNet network.
import type { Detection } from '../../domain/faces.ts';
import { boxAround, type Point } from '../../domain/geometry.ts';
import type { Backend } from '../backends/backend.ts';
import { subgraph, type Graph } from '../onnx/graph.ts';
import type { Tensor } from '../tensor.ts';

const STRIDES = [8, 16, 32];
const HEADS = ['cls', 'obj', 'bbox', 'kps'];

/** The input's sides must be multiples of this. */
export const LARGEST_STRIDE = 32;

/** Every cell whose confidence reaches `floor`, in the input's coordinates. */
export type Pass = (input: Tensor, floor: number) => Promise<Detection[]>;

export async function loadYunet(backend: Backend, graph: Graph): Promise<Pass> {
  // One published file declares a fixed size, though its layers take any.
  const input = { name: graph.inputs[0]!.name, dims: [1, 3, 'height', 'width'] };
  const outputs = STRIDES.flatMap((stride) => HEADS.map((head) => ({ name: `${head}_${stride}` })));
  const network = await backend.load(subgraph(graph, input, outputs));

  return async (tensor, floor) => {
    const results = (await network(tensor)).map(({ data }) => data);
    return STRIDES.flatMap((stride, level) => {
      const [classes, objects, boxes, points] = results.slice(level * HEADS.length);
      const columns = tensor.dims[3]! / stride;
      const detections: Detection[] = [];
      for (let cell = 0; cell < classes!.length; cell++) {
        const confidence = Math.sqrt(classes![cell]! * objects![cell]!);
        if (!(confidence >= floor)) continue;
        const point = (offsets: Float32Array, at: number): Point => [
          ((cell % columns) + offsets[at]!) * stride,
          (Math.floor(cell / columns) + offsets[at + 1]!) * stride,
        ];
        const side = (at: number): number => Math.exp(boxes![at]!) * stride;
        detections.push({
          box: boxAround(point(boxes!, 4 * cell), side(4 * cell + 2), side(4 * cell + 3)),
          landmarks: [0, 2, 4, 6, 8].map((at) => point(points!, 10 * cell + at)),
          confidence,
        });
      }
      return detections;
    });
  };
}
