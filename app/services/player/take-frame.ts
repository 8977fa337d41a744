// An examiner takes a frame. Its face joins the case as one marked by hand does, and the track that it lies in stays as it is.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Face } from '../../domain/cases/records.ts';
import { checkLandmarks, isSameFace, type Detection } from '../../domain/faces/faces.ts';
import { centreOf, distance, longSide, type Box, type Point } from '../../domain/faces/geometry.ts';
import type { Model } from '../../domain/models/models.ts';
import type { FacesInFrame, TakenFrame, VideoName } from '../../domain/player/frames.ts';
import type { Described, Embedded } from '../../engine/tasks/faces.ts';
import type { Pixels } from '../../imaging/pixels.ts';
import { BY_HAND } from '../../store/cases/markings.ts';
import type { Store } from '../../store/workspace.ts';
import { caseFace } from '../cases/faces.ts';
import type { Context } from '../context.ts';
import { LANDMARKS } from '../review/marking.ts';
import { takeIn } from '../review/rescoring.ts';
import { defineCall } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { exactFrame, FRAME, openStream, originalOf, VIDEO } from './open-stream.ts';
import { importsToAddTo, sightingsIn } from './sightings.ts';

/** Which face of the frame is meant. With neither, it must have just one. */
const CHOICE = {
  at: z.tuple([z.number(), z.number()]).readonly().optional().describe('A point on the face, in the frame’s pixels.'),
  landmarks: LANDMARKS.optional(),
};

async function detect(context: Context, name: VideoName, number: number) {
  context.read((store) => importsToAddTo(store, context.actor, name));
  const [opened, model] = await Promise.all([openStream(context, name), context.models.model()]);
  const { pixels, ...when } = await exactFrame(context, opened, number);
  const faces = await context.engine.run('facesOfFrame', {
    pixels,
    detector: model.detector,
    tower: model.towers.spot,
  });
  return { pixels, when, faces, model, length: opened.footage.stream.length };
}

export const listFacesInFrame = defineCall(
  'look',
  { ...VIDEO, frame: FRAME },
  async (context, { frame, ...name }): Promise<FacesInFrame> => {
    const { pixels, faces } = await detect(context, name, frame);
    return { image: { width: pixels.width, height: pixels.height }, boxes: faces.map(({ box }) => box) };
  },
);

function chosenAmong(faces: Embedded[], at?: Point): Embedded | undefined {
  if (!at) return faces.length === 1 ? faces[0] : undefined;
  const away = ({ box }: Detection): number => distance(centreOf(box), at) / longSide(box);
  return faces.filter((face) => away(face) <= 0.5).toSorted((p, q) => away(p) - away(q))[0];
}

interface Packed {
  face: Described;
  picture: Uint8Array;
  /** For the name of its detection. */
  finder: string;
}

async function asDetected(
  { engine }: Context,
  { detector }: Model,
  pixels: Pixels,
  { crop: _, ...face }: Embedded,
): Promise<Packed> {
  const { thumbnail, picture } = await engine.run('packTrack', { pixels, face, crops: [] });
  return { face: { ...face, thumbnail }, picture, finder: `${detector.key} ` };
}

async function asMarked(
  { engine }: Context,
  { towers }: Model,
  pixels: Pixels,
  landmarks: Point[],
  stretch?: Point,
): Promise<Packed> {
  checkLandmarks(landmarks, pixels);
  const picture = await engine.run('packFrame', { pixels });
  const face = await engine.run('markFace', { bytes: picture, landmarks, stretch, tower: towers.spot });
  return { face, picture, finder: BY_HAND };
}

/**
 * The galleries that have the video get the face, and their searches score it. No call here gives that score.
 * @returns null if the detector finds no face there
 */
export const takeFrame = defineCall(
  'look',
  { ...VIDEO, frame: FRAME, ...CHOICE, watched: ID.optional() },
  async (context, { frame, at, landmarks, watched, ...name }): Promise<TakenFrame | null> => {
    const { caseId, stream } = name;
    const { pixels, when, faces, model, length } = await detect(context, name, frame);
    const chosen = chosenAmong(faces, at);
    const stretch = faces.find(({ repairs }) => repairs?.stretch)?.repairs?.stretch;
    const packed = landmarks
      ? await asMarked(context, model, pixels, landmarks, stretch)
      : chosen && (await asDetected(context, model, pixels, chosen));
    if (!packed) return null;
    const { face, finder } = packed;
    const isThisFace = ({ track, box }: Face): boolean => track!.frame === frame && isSameFace(box, face.box);
    const heldIn = (store: Store): Face | undefined => sightingsIn(store, context.actor, name).find(isThisFace);
    const described = (id: number, isNew: boolean): TakenFrame => ({
      face: context.read((store) => caseFace(store, caseId, id)),
      isNew,
    });
    const held = context.read(heldIn);
    if (held) return described(held.id, false);

    // An erasure waits for this, and so cannot leave the picture behind with no row to name it.
    const { id, galleries } = await context.withStaging(async () => {
      const original = context.read((store) => originalOf(store, name));
      const picture = await context.originals.add(packed.picture);
      return context.write((store, stamp, log) => {
        const imports = importsToAddTo(store, context.actor, name);
        const meanwhile = heldIn(store);
        if (meanwhile) return { id: meanwhile.id, galleries: [] };
        const { seconds } = when;
        const boxes: Box[] = [face.box, ...faces.map(({ box }) => box).filter((box) => !isSameFace(box, face.box))];
        const alone = { firstSeen: seconds, lastSeen: seconds, firstFrame: frame, lastFrame: frame, sightings: 1 };
        const place = { ...when, ...alone, stream, length, picture, boxes, width: pixels.width, height: pixels.height };
        const added = store.faces.add(store.faces.addDetection(original, finder + randomUUID()), face, place);
        store.faces.addEmbedding(added, model.towers.spot.key, face);
        store.markings.add(caseId, added, imports[0]!.detectionId, landmarks ? 'taken and marked' : 'taken', stamp);
        const joined = [...new Set(imports.map(({ galleryId }) => galleryId))];
        for (const galleryId of joined) store.galleries.addMembers(galleryId, [added], false);
        log('frame-taken', { case: caseId, video: imports[0]!.detectionId, stream, frame, face: added });
        return { id: added, galleries: joined };
      });
    });
    for (const galleryId of galleries) await takeIn(context, galleryId, id, watched);
    return described(id, galleries.length > 0);
  },
);
