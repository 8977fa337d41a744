// Landmarks set by hand. They make a new face beside the detector's, which stays as it was. No call here gives a score.
import { randomUUID } from 'node:crypto';
import { crowdOf } from '../../domain/condition.ts';
import { scoreOf } from '../../domain/embeddings.ts';
import { found } from '../../domain/errors.ts';
import { checkLandmarks, OTHER_ROLE, type Role } from '../../domain/faces.ts';
import type { Point } from '../../domain/geometry.ts';
import type { NetworkSpec } from '../../domain/models.ts';
import type { Stamp } from '../../domain/records.ts';

import type { Store } from '../../store/workspace.ts';
import { requireDetails } from '../cases.ts';
import { listMore, modelOf, probeOf, scoreAll } from '../searches/scoring.ts';
import { summarise } from '../searches/summary.ts';
import { VERSION } from '../settings.ts';
import type { Context } from '../workbench.ts';
import { unfinished } from './blindness.ts';

export interface Marking {
  /** Names the image. */
  detectionId: number;
  /** A face on the same page or frame. */
  beside?: number;
  landmarks: Point[];
}

/** Embeds the marked face, and gives what stores it. */
async function prepare(
  context: Context,
  caseId: number,
  { detectionId, beside, landmarks }: Marking,
  tower: NetworkSpec,
) {
  const { image, place } = context.read((store) => {
    const original = found(store.faces.originalOf(detectionId), 'image');
    found(store.cases.fileName(caseId, original.sha256), 'image in this case');
    const other = beside ? found(store.faces.get(beside), 'face') : undefined;
    if (other && other.sha256 !== original.sha256) throw new Error('That face is in another file.');
    return { image: original, place: other && store.faces.placeBeside(other) };
  });
  checkLandmarks(landmarks, place ?? image);
  const face = await context.engine.run('markFace', {
    bytes: await context.originals.read(place?.picture ?? image.sha256),
    landmarks,
    tower,
  });
  function keep(store: Store, galleryId: number): number {
    const id = store.faces.add(store.faces.addDetection(image, `hand ${randomUUID()}`), face, place);
    store.faces.addEmbedding(id, tower.key, face);
    store.galleries.addMembers(galleryId, [id], false);
    return id;
  }
  return { ...face, keep };
}

/** Adds a face that the detector missed to a gallery, whose searches then take it in. */
export async function markInGallery(context: Context, galleryId: number, marking: Marking): Promise<void> {
  context.permit('look', { galleryId });
  const { caseId, role } = context.read((store) => found(store.galleries.get(galleryId), 'gallery'));
  const { keep } = await prepare(context, caseId, marking, (await context.models.model()).towers[role]);
  const face = context.write((store, _, log) => {
    const id = keep(store, galleryId);
    log('correction', { gallery: galleryId, face: id });
    return id;
  });
  for (const search of context.read((store) => store.searches.list(caseId))) {
    if (search.galleryId !== galleryId || search.importId !== null || search.package !== null) continue;
    await scoreAll(context, search.id, true);
    await listMore(context, search.id, { faceId: face });
    context.write((store, stamp) => recordRanks(store, stamp, search.id, face, role, null));
  }
}

function rankOf(store: Store, searchId: number, faceId: number): number {
  return 1 + store.scores.position(searchId, found(store.scores.get(searchId, faceId), 'candidate'));
}

function recordRanks(
  store: Store,
  stamp: Stamp,
  searchId: number,
  faceId: number,
  role: Role,
  rankBefore: number | null,
): number {
  return store.judgements.addCorrection(searchId, {
    ...stamp,
    faceId,
    role,
    rankBefore,
    rankAfter: rankOf(store, searchId, faceId),
  });
}

/**
 * Scores a candidate again by corrected landmarks, or with no `faceId` a face that the detector missed.
 * @returns the new face, which joins the actor's review if they have one
 */
export async function correctCandidate(
  context: Context,
  searchId: number,
  faceId: number | null,
  marking: Marking,
): Promise<number> {
  context.permit('look', { searchId });
  const search = context.read((store) => found(store.searches.get(searchId), 'search'));
  if (search.package) throw new Error('A review package has no scores to correct. Say so in the notes.');
  const model = await modelOf(context, search);
  const [face, probe] = [
    await prepare(context, search.caseId, marking, model.towers[search.role]),
    await probeOf(context, search, model),
  ];
  const { name } = context.actor;
  const [rankBefore, id] = context.write((store) => {
    requireDetails(store, search.caseId);
    const [rank, added] = [faceId && rankOf(store, searchId, faceId), face.keep(store, search.galleryId)];
    if (search.through !== null) return [rank, added] as const;
    store.scores.add(searchId, {
      faceId: added,
      score: scoreOf(probe, face.embedding),
      crowd: crowdOf(face.condition),
    });
    summarise(store, search);
    return [rank, added] as const;
  });
  if (search.through !== null) await scoreAll(context, searchId);
  await listMore(context, searchId, { faceId: id });
  return context.write((store, stamp, log) => {
    const [given, blind] = [
      store.assignments.list(searchId, name),
      unfinished(store, context.actor, searchId).length > 0,
    ];
    if (given[0]) store.assignments.replace(searchId, name, [...given.map((each) => each.faceId), id], blind);
    log('correction', {
      search: searchId,
      face: id,
      correction: recordRanks(store, stamp, searchId, id, search.role, rankBefore),
    });
    return id;
  });
}

/**
 * Searches again with corrected landmarks on the face searched with, and records what that does to one candidate's rank.
 * @returns the new search
 */
export async function correctProbe(
  context: Context,
  searchId: number,
  faceId: number,
  landmarks: Point[],
): Promise<number> {
  context.permit('look', { searchId });
  const search = context.read((store) => found(store.searches.get(searchId), 'search'));
  const [[probe = 0, ...others], role, model] = [
    search.probeFaceIds,
    OTHER_ROLE[search.role],
    await modelOf(context, search),
  ];
  const { detectionId } = context.read((store) => store.faces.get(probe)!);
  const rankBefore = context.read((store) => rankOf(store, searchId, faceId));
  const { keep } = await prepare(context, search.caseId, { detectionId, beside: probe, landmarks }, model.towers[role]);
  const again = context.write((store, stamp, log) => {
    requireDetails(store, search.caseId);
    const faces = [
      keep(store, store.galleries.list(search.caseId).find((gallery) => gallery.role === role)!.id),
      ...others,
    ];
    const subject = store.subjects.of(search.caseId, probe);
    if (subject) store.subjects.assign(search.caseId, faces[0]!, subject.name);
    const id = store.searches.add(search, faces, model, VERSION, stamp);
    log('search', { case: search.caseId, search: id, gallery: search.galleryId, faces });
    return id;
  });
  await scoreAll(context, again);
  await listMore(context, again, { faceId });
  context.write((store, stamp, log) =>
    log('correction', { search: again, correction: recordRanks(store, stamp, again, faceId, role, rankBefore) }),
  );
  return again;
}
