// Landmarks set by hand. They make a new face, which replaces the one that it lies on, or else joins the gallery. The
// detector's face is kept, so the change can be taken back. No call here gives a score.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Face, Gallery } from '../../domain/cases/records.ts';
import { checkLandmarks, isSameFace, OTHER_ROLE } from '../../domain/faces/faces.ts';
import type { NetworkSpec } from '../../domain/models/models.ts';
import { found } from '../../domain/shared/errors.ts';
import { withMark } from '../../domain/shared/receipts.ts';
import { BY_HAND } from '../../store/cases/markings.ts';
import type { Store } from '../../store/workspace.ts';
import { unfinished } from '../accounts/blind-review.ts';
import { requireDetails } from '../cases/cases.ts';
import { caseFace, standingFace } from '../cases/faces.ts';
import type { Context } from '../context.ts';
import { nameFromRoster } from '../rosters/rosters.ts';
import { listDownTo, modelOf, scoreAll } from '../search/scoring.ts';
import { summariseAfterLoss } from '../search/summary.ts';
import { defineCall, type InputOf } from '../shared/call.ts';
import { ID } from '../shared/fields.ts';
import { VERSION } from '../shared/settings.ts';
import { figuresOf, prepareReplacement, recordChange, takeIn } from './rescoring.ts';

export const LANDMARKS = z.array(z.tuple([z.number(), z.number()]).readonly()).length(5);

const POINTS = {
  /** Names the image. */
  detectionId: ID,
  /** A face on the same page or frame. */
  beside: ID.optional(),
  landmarks: LANDMARKS,
};
type Points = InputOf<typeof POINTS>;

const CHANGED = 'Somebody has just changed this face. Look at it again.';

/** Embeds the face that the points make. */
async function draw(context: Context, caseId: number, { detectionId, beside, landmarks }: Points, tower: NetworkSpec) {
  const { image, place, source, stretch } = context.read((store) => {
    const original = found(store.faces.originalOf(detectionId), 'image');
    found(store.cases.fileName(caseId, original.sha256), 'image in this case');
    const other = beside ? caseFace(store, caseId, beside) : undefined;
    if (other && other.sha256 !== original.sha256) throw new Error('That face is in another file.');
    return {
      image: original,
      stretch: other?.repairs?.stretch,
      place: other && store.faces.placeBeside(other),
      source: other?.marking?.detectionId ?? detectionId,
    };
  });
  checkLandmarks(landmarks, place ?? image);
  const picture = place?.picture ?? image.sha256;
  const bytes = await context.originals.read(picture);
  const face = await context.engine.run('markFace', { bytes, landmarks, stretch, tower });

  return {
    /** The detector's run over the image. */
    source,
    sha256: image.sha256,
    liesOn: (other: Face): boolean => other.picture === picture && isSameFace(other.box, face.box),
    /** @param replaced its track, if it has one, goes on as the new face's */
    keep(store: Store, replaced?: Face): number {
      const own = store.faces.addDetection(image, BY_HAND + randomUUID());
      const id = store.faces.add(own, face, place && { ...place, ...replaced?.track });
      store.faces.addEmbedding(id, tower.key, face);
      if (replaced) store.faces.copyScenes(replaced.id, id);
      return id;
    },
  };
}

type Drawn = Awaited<ReturnType<typeof draw>>;

async function replace(context: Context, caseId: number, old: Face, drawn: Drawn): Promise<number> {
  if (!drawn.liesOn(old))
    throw new Error('These points are not on this face. For somebody else in the picture, use “Mark a missed face”.');
  const id = context.write((store) => drawn.keep(store, old));
  const putInPlace = await prepareReplacement(context, caseId, old.id, id);
  context.write((store, stamp, log) => {
    if (store.markings.standingFor(caseId, old.id) !== old.id) throw new Error(CHANGED);
    store.markings.add(caseId, id, drawn.source, old.id, stamp);
    putInPlace(store, stamp, false);
    log('correction', { case: caseId, face: id, replaces: old.id });
  });
  return id;
}

/** Counts a face marked by hand in, or out of, the receipts by which its file came to a gallery. */
function recount(store: Store, galleryId: number, detectionId: number, change: 1 | -1): void {
  for (const { importId, position, partial, ...receipt } of store.imports.receiptsFor(galleryId, detectionId))
    store.imports.settle(importId, position, withMark(receipt, change, partial), detectionId, partial);
}

/** Points on a face that the gallery has correct that one, so that it never counts twice. */
async function mark(context: Context, gallery: Gallery, drawn: Drawn, watched?: number): Promise<number> {
  const { id: galleryId, caseId } = gallery;
  const memberUnder = (store: Store): Face | undefined =>
    store.galleries
      .membersFrom(galleryId, drawn.sha256)
      .map(({ faceId }) => store.faces.get(faceId)!)
      .find(drawn.liesOn);
  const old = context.read(memberUnder);
  if (old) return replace(context, caseId, old, drawn);

  const id = context.write((store, stamp, log) => {
    if (memberUnder(store)) throw new Error(CHANGED);
    const [receipt] = store.imports.receiptsFor(galleryId, drawn.source);
    if (!store.origins.hasBrought(caseId, drawn.sha256))
      throw new Error('Its import was undone. Bring that back first.');
    const added = drawn.keep(store);
    store.markings.add(caseId, added, drawn.source, null, stamp);
    store.galleries.addMembers(galleryId, [added], false);
    if (receipt?.subject && receipt.faces === 0)
      nameFromRoster(store, gallery, drawn.sha256, receipt.importId, receipt);
    recount(store, galleryId, drawn.source, 1);
    log('correction', { case: caseId, gallery: galleryId, face: added });
    return added;
  });
  await takeIn(context, galleryId, id, watched);
  return id;
}

/** Adds a face that the detector missed to a gallery, whose searches then take it in. */
export const markInGallery = defineCall(
  'look',
  { galleryId: ID, ...POINTS },
  async (context, { galleryId, ...points }) => {
    const gallery = context.read((store) => found(store.galleries.get(galleryId), 'gallery'));
    const { towers } = await context.models.model();
    await mark(context, gallery, await draw(context, gallery.caseId, points, towers[gallery.role]));
  },
);

function correctable(context: Context, searchId: number) {
  return context.read((store) => {
    const search = found(store.searches.get(searchId), 'search');
    if (search.package) throw new Error('A review package has no scores to correct. Say so in the notes.');
    requireDetails(store, search.caseId);
    return search;
  });
}

/**
 * Gives a candidate corrected landmarks or, with no `faceId`, adds a face that the detector missed.
 * @returns the new face, which is in the actor's review if they have one
 */
export const correctCandidate = defineCall(
  'look',
  { searchId: ID, faceId: ID.nullable(), ...POINTS },
  async (context, { searchId, faceId, ...points }): Promise<number> => {
    const search = correctable(context, searchId);
    const { caseId, galleryId, role } = search;
    const { towers } = await modelOf(context, search);
    if (faceId !== null) {
      const old = context.read((store) =>
        store.faces.get(found(store.scores.get(searchId, faceId), 'candidate').faceId)!,
      );
      return replace(context, caseId, old, await draw(context, caseId, { ...points, beside: faceId }, towers[role]));
    }

    const gallery = context.read((store) => store.galleries.get(galleryId)!);
    const id = await mark(context, gallery, await draw(context, caseId, points, towers[role]), searchId);
    context.write((store) => {
      const { actor } = context;
      const given = store.assignments.list(searchId, actor.name).map((each) => each.faceId);
      if (given.length === 0 || given.includes(id)) return;
      store.assignments.replace(searchId, actor.name, [...given, id], unfinished(store, actor, searchId).length > 0);
    });
    return id;
  },
);

/**
 * Corrects the face searched with, searches again, and records what that does to one candidate. The earlier search stays.
 * @returns the new search
 */
export const correctProbe = defineCall(
  'look',
  { searchId: ID, faceId: ID, landmarks: LANDMARKS },
  async (context, { searchId, faceId, landmarks }): Promise<number> => {
    const search = correctable(context, searchId);
    const { caseId, galleryId } = search;
    const role = OTHER_ROLE[search.role];
    const model = await modelOf(context, search);
    const { old, others, before } = context.read((store) => {
      const [first, ...rest] = search.probeFaceIds.map((id) => standingFace(store, caseId, id));
      return { old: first!, others: rest.map(({ id }) => id), before: figuresOf(store, searchId, faceId) };
    });
    const points = { detectionId: old.detectionId, beside: old.id, landmarks };
    const faces = [
      await replace(context, caseId, old, await draw(context, caseId, points, model.towers[role])),
      ...others,
    ];
    const again = context.write((store, stamp, log) => {
      const id = store.searches.add(search, faces, model, VERSION, stamp);
      log('search', { case: caseId, search: id, gallery: galleryId, faces });
      return id;
    });
    await scoreAll(context, again);
    await listDownTo(context, again, { faceId });
    context.write((store, stamp) => recordChange(store, again, { ...stamp, faceId, role, before }));
    return again;
  },
);

/** Takes a face that replaced none out of its galleries and searches. */
function unmark(store: Store, caseId: number, faceId: number, source: number | null): void {
  const searches = store.searches.scored(caseId);
  if (searches.some(({ id }) => store.scores.isJudgedOrSent(id, faceId)))
    throw new Error(
      'This face has been judged, or is in a review package, so it stays. Its landmarks can be corrected.',
    );
  for (const { id } of store.galleries.holding(caseId, faceId)) {
    store.galleries.removeMembers(id, [faceId]);
    if (source && !store.markings.isFromPlayer(faceId)) recount(store, id, source, -1);
  }
  store.subjects.assign(caseId, faceId, null);
  for (const search of searches) {
    store.assignments.withdraw(search.id, faceId);
    store.scores.remove(search.id, [faceId]);
    summariseAfterLoss(store, search);
  }
}

/** Puts back the face that a corrected one replaced, or takes a marked one away. Searches made with it stay. */
export const takeBackMarking = defineCall('look', { caseId: ID, faceId: ID }, async (context, { caseId, faceId }) => {
  function standingMarking(store: Store) {
    const { id, marking } = standingFace(store, caseId, faceId);
    if (id !== faceId) throw new Error(CHANGED);
    return found(marking ?? undefined, 'face set by hand');
  }
  const earlier = context.read((store) => standingMarking(store) && store.markings.replacedBy(faceId));
  const putInPlace = earlier ? await prepareReplacement(context, caseId, faceId, earlier) : undefined;
  context.write((store, stamp, log) => {
    const { detectionId } = standingMarking(store);
    store.markings.takeBack(faceId);
    if (putInPlace) putInPlace(store, stamp, true);
    else unmark(store, caseId, faceId, detectionId);
    log('correction-undone', { case: caseId, face: faceId });
  });
});
