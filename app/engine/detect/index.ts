import type { Detection } from '../../domain/faces/faces.ts';
import { area, frameOf, intersection, wholePixels, type Size } from '../../domain/faces/geometry.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { boxAroundLandmarks } from '../align.ts';
import type { Backend } from '../backends/backend.ts';
import { readGraph } from '../convert/index.ts';
import type { Detector } from './detector.ts';
import { loadMtcnn } from './mtcnn.ts';
import { isRefinable, loadRefiner } from './refiner.ts';
import { twoLooks } from './two-looks.ts';
import { loadYunet } from './yunet.ts';

/** An eye is at least this far inside its face's box, as a share of the box's height. */
const ABOVE_EYES = 0.1;

/** On a face that is nearly too large for its level, a detector may box only what lies below the eyes. */
function withWholeBox(face: Detection, image: Size): Detection {
  const [, top, , height] = face.box;
  const isPart = face.landmarks.slice(0, 2).every(([, y]) => y < top + ABOVE_EYES * height) && top > 0;
  return isPart ? { ...face, box: intersection(boxAroundLandmarks(face.landmarks), frameOf(image)) } : face;
}

/** A detector whose boxes are whole pixels inside the image, from left to right. */
export async function loadDetector(backend: Backend, spec: NetworkSpec): Promise<Detector> {
  const graph = await readGraph(spec);
  const refine = spec.unrefined ? undefined : await loadRefiner(backend);
  const detect =
    spec.architecture === 'mtcnn'
      ? await loadMtcnn(backend, graph, spec.preprocessing)
      : twoLooks(await loadYunet(backend, graph, spec.preprocessing), (face) => !spec.unrefined && isRefinable(face));
  return async (image) => {
    const faces = (await detect(image))
      .map((face) => ({ ...face, box: intersection(wholePixels(face.box), frameOf(image)) }))
      .filter(({ box }) => area(box) > 0)
      .toSorted((p, q) => p.box[0] - q.box[0]);
    return refine ? Promise.all(faces.map(async (face) => withWholeBox(await refine(image, face), image))) : faces;
  };
}
