// The paper's detector: a cascade of three networks (Zhang, Zhang, Li and Qiao, 2016).
import type { Detection } from '../../domain/faces/faces.ts';
import {
  boxAround,
  centreOf,
  containment,
  intersectionOverUnion,
  longSide,
  placing,
  type Box,
  type Point,
} from '../../domain/faces/geometry.ts';
import type { Preprocessing } from '../../domain/models/models.ts';
import type { Pyramid } from '../../imaging/pyramid.ts';
import type { Backend, Network } from '../backends/backend.ts';
import { subgraph, type Graph } from '../onnx/graph.ts';
import { imageTensor } from '../tensor.ts';
import { suppress, type Detector } from './detector.ts';

const SMALLEST_FACE = 20;
const SCALE_STEP = 0.709;
const WINDOW = 12;
const FLOORS = { propose: 0.6, refine: 0.7 };

function faceProbability(background: number, face: number): number {
  return 1 / (1 + Math.exp(background - face));
}

/** Each network corrects the four edges of the square that it was shown, in fractions of its side. */
function corrected([x, y, side]: Box, [left = 0, top = 0, right = 0, bottom = 0]: Iterable<number>): Box {
  return [x + left * side, y + top * side, side * (1 + right - left), side * (1 + bottom - top)];
}

export async function loadMtcnn(backend: Backend, graph: Graph, preprocessing: Preprocessing): Promise<Detector> {
  const [pnet, rnet, onet] = await Promise.all(
    graph.inputs.map((input) =>
      backend.load(
        subgraph(
          graph,
          input,
          graph.outputs.filter(({ name }) => name.startsWith(input.name)),
        ),
      ),
    ),
  );

  async function propose(image: Pyramid, scale: number): Promise<Detection[]> {
    const size = { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) };
    const [faces, edges] = await pnet!(imageTensor(image.warp(placing([0, 0], [0, 0], scale), size), preprocessing));
    const columns = faces!.dims[3]!;
    const cells = faces!.data.length / 2;
    const proposals: Detection[] = [];
    for (let cell = 0; cell < cells; cell++) {
      const confidence = faceProbability(faces!.data[cell]!, faces!.data[cells + cell]!);
      if (confidence < FLOORS.propose) continue;
      const x = 2 * (cell % columns) + 1;
      const y = 2 * Math.floor(cell / columns) + 1;
      const square: Box = [x / scale, y / scale, WINDOW / scale, WINDOW / scale];
      const box = corrected(
        square,
        [0, 1, 2, 3].map((edge) => edges!.data[edge * cells + cell]!),
      );
      proposals.push({ box, landmarks: [], confidence });
    }
    return suppress(proposals, intersectionOverUnion, 0.5);
  }

  async function refine(image: Pyramid, proposals: Detection[], network: Network, side: number): Promise<Detection[]> {
    const refined: Detection[] = [];
    for (const { box } of suppress(proposals, intersectionOverUnion, 0.7)) {
      const length = longSide(box);
      const square = boxAround(centreOf(box), length, length);
      const view = placing(centreOf(box), [side / 2, side / 2], side / length);
      const [faces, edges, points] = await network(
        imageTensor(image.warp(view, { width: side, height: side }), preprocessing),
      );
      const confidence = faceProbability(faces!.data[0]!, faces!.data[1]!);
      if (confidence < FLOORS.refine) continue;
      const landmarks = points
        ? [0, 1, 2, 3, 4].map((i): Point => [
            square[0] + points.data[i]! * length,
            square[1] + points.data[i + 5]! * length,
          ])
        : [];
      refined.push({ box: corrected(square, edges!.data), landmarks, confidence });
    }
    return refined;
  }

  return async (image) => {
    const proposals: Detection[][] = [];
    for (
      let scale = WINDOW / SMALLEST_FACE;
      scale * Math.min(image.width, image.height) >= WINDOW;
      scale *= SCALE_STEP
    ) {
      proposals.push(await propose(image, scale));
    }
    const likely = await refine(image, proposals.flat(), rnet!, 24);
    return suppress(await refine(image, likely, onet!, 48), containment, 0.7);
  };
}
