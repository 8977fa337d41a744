// What goes when a part of a case, or of the training set, is erased: first worked out, then counted or carried out.
import type { Case } from '../../domain/cases/records.ts';
import type { Erased } from '../../domain/erasure/erasure.ts';
import { tallyLess } from '../../domain/review/usage.ts';
import { retrainedName } from '../../domain/training/retraining.ts';
import type { Part } from '../../store/erasure/erasure.ts';
import type { Store } from '../../store/workspace.ts';
import { usageOf } from '../review/usage.ts';
import { summariseAfterLoss } from '../search/summary.ts';

/** What was named. */
export interface ErasureScope extends Part {
  /** Absent where only the training set is touched. */
  from?: Case;
  whole: boolean;
  /** Originals that leave the training set, whichever case holds them. */
  trainingPhotos: string[];
}

export const NOTHING: ErasureScope = { whole: false, images: [], receipts: [], subjectIds: [], trainingPhotos: [] };

/**
 * A photo leaves the training set with the last case that holds it. While another does, only the pairs go that this
 * case alone could have given.
 */
function trainingLosses(store: Store, { from, images, trainingPhotos }: ErasureScope, shared: Set<string>) {
  const erased = new Set(images);
  const leaving = erased.difference(shared).union(new Set(trainingPhotos));
  const faces = store.pairs.faces();
  const photoOf = new Map(faces.map(({ faceId, sha256 }) => [faceId, sha256]));
  const holdersOf = (sha256: string): Set<number> => new Set(store.cases.holdersOf(sha256).map(({ id }) => id));

  const { lost = [], kept = [] } = Object.groupBy(store.pairs.list(), ({ idFace, spotFace }) => {
    const first = photoOf.get(idFace) ?? '';
    const second = photoOf.get(spotFace) ?? '';
    if (leaving.has(first) || leaving.has(second)) return 'lost';
    if (!erased.has(first) && !erased.has(second)) return 'kept';
    const [holder, another] = holdersOf(first).intersection(holdersOf(second));
    return holder === from?.id && another === undefined ? 'lost' : 'kept';
  });
  const paired = new Set(kept.flatMap(({ idFace, spotFace }) => [idFace, spotFace]));
  const touched = faces.filter(({ sha256 }) => leaving.has(sha256) || erased.has(sha256));
  return {
    pairs: lost,
    faces: touched.filter(({ faceId }) => !paired.has(faceId)),
    staying: touched.filter(({ faceId }) => paired.has(faceId)),
  };
}

/** The retrained models that learnt from these, and those that were trained on from them. */
function modelsTrainedOn(store: Store, ids: number[]): string[] {
  const names = new Set(ids.map(retrainedName));
  const finished = store.retrainings
    .list()
    .filter(({ outcome }) => outcome)
    .toReversed();
  for (const { id, base } of finished) if (names.has(base)) names.add(retrainedName(id));
  return finished.map(({ id }) => retrainedName(id)).filter((name) => names.has(name));
}

export type Removal = ReturnType<typeof removalOf>;

export function removalOf(store: Store, scope: ErasureScope) {
  const { from, images, receipts } = scope;
  const caseId = from?.id ?? 0;
  const shared = new Set(store.erasure.heldElsewhere(caseId, [...images, ...scope.trainingPhotos]));
  const training = trainingLosses(store, scope, shared);
  const trainingPhotos = [...new Set(training.faces.map(({ sha256 }) => sha256))];
  const unfinished = store.erasure
    .retrainingsWith([...trainingPhotos, ...new Set(images).difference(shared)])
    .map(({ id }) => store.retrainings.get(id)!)
    .filter(({ outcome, request }) => !outcome && request !== 'cancel')
    .map(({ id }) => id);
  const trained = store.erasure.retrainingsWith([...images, ...trainingPhotos]).filter((each) => each.trained);

  const counts: Erased = {
    files: images.length,
    receipts: receipts.length,
    ...store.erasure.workOn(caseId, images),
    pairs: training.pairs.length,
    trainingPhotos: trainingPhotos.length,
    heldElsewhere: shared.union(new Set(store.erasure.inRosters(images))).size,
    models: modelsTrainedOn(
      store,
      trained.map(({ id }) => id),
    ),
    cancelled: unfinished.map(retrainedName),
  };
  return { ...scope, trainingPhotos, training, unfinished, counts };
}

/** Removes the rows. `dropUnheld` and the sweep then take the originals that nothing holds any more. */
export function carryOut(store: Store, removal: Removal): void {
  const { from, training } = removal;
  for (const id of removal.unfinished) store.retrainings.setRequest(id, 'cancel');
  for (const pair of training.pairs) store.pairs.remove(pair);
  for (const { faceId } of training.faces) store.pairs.removeFace(faceId);
  if (!from) return;
  const usage = usageOf(store, from.id);

  if (removal.whole) store.erasure.wholeCase(from.id);
  else {
    const names = removal.subjectIds.flatMap((id) => store.subjects.get(from.id, id)?.name ?? []);
    store.erasure.fromCase(from.id, removal);
    for (const name of names) store.erasure.forgetName(from.id, name);
    for (const search of store.searches.list(from.id)) summariseAfterLoss(store, search);
  }
  store.usage.addErased(tallyLess(usage, usageOf(store, from.id)));
  // Such a photo must no longer go by this case's name for it.
  for (const { faceId, sha256 } of training.staying)
    store.pairs.renameFace(faceId, store.cases.namesOf(sha256)[0]!.file);
}
