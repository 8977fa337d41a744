import { found } from '../domain/errors.ts';
import type { Erased, ErasureTarget, Holdings } from '../domain/records.ts';
import { retrainedName } from '../domain/retraining.ts';
import type { Store } from '../store/workspace.ts';
import { tidyUp } from './retraining/jobs.ts';
import { isAlive } from './runners.ts';
import { summariseAfterLoss } from './searches/summary.ts';
import type { Context } from './workbench.ts';

/** The names of what a case holds, for an admin to erase by. */
export function listHoldings(context: Context, caseId: number): Holdings {
  context.permit('administer');
  return context.read((store) => ({
    files: store.cases.files(caseId).map(({ sha256, file }) => ({ sha256, file })),
    subjects: store.subjects.list(caseId),
  }));
}

export function requireQuiet(store: Store): void {
  if (store.erasure.runners().some(isAlive))
    throw new Error('An import or a retraining is running. Wait for it to end, or stop it.');
}

/** The originals to erase. For a subject it also drops their roster rows, which may have no original. */
function imagesOf(store: Store, { caseId, subjectId, sha256 }: ErasureTarget): string[] {
  if (sha256 !== undefined) {
    found(store.cases.fileName(caseId, sha256), 'file in this case');
    return [sha256];
  }
  if (subjectId === undefined) return store.cases.files(caseId).map((file) => file.sha256);
  const subject = found(
    store.subjects.list(caseId).find(({ id }) => id === subjectId),
    'subject in this case',
  );
  const photos = subject.faceIds.map((id) => store.faces.get(id)!.sha256);
  return [...new Set([...photos, ...store.erasure.rosterRowsOf(caseId, subject.name)])];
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

/** Erases a case, or a subject's ID photos or a file in it, with all that was made of them. */
export function erase(context: Context, target: ErasureTarget): Erased {
  context.permit('administer');
  const { caseId, subjectId, sha256 } = target;
  const { erased, unfinished } = context.write((store, _, log) => {
    if (found(store.cases.get(caseId), 'case').legalHold)
      throw new Error('This case is under a legal hold, so nothing in it can be erased.');
    requireQuiet(store);
    const images = imagesOf(store, target);
    const retrainings = store.erasure.retrainingsWith(images);
    const stopped = retrainings.map(({ id }) => id).filter((id) => !store.retrainings.get(id)!.outcome);
    for (const id of stopped) store.retrainings.setRequest(id, 'cancel');

    const before = store.searches.list(caseId);
    store.erasure.fromCase(caseId, images);
    if (subjectId === undefined && sha256 === undefined) store.erasure.wholeCase(caseId);
    store.erasure.dropUnheld();
    const left = store.searches.list(caseId);
    for (const search of left) summariseAfterLoss(store, search);

    const result = {
      files: images.length,
      searches: before.length - left.length,
      heldElsewhere: new Set(store.erasure.originals()).intersection(new Set(images)).size,
      models: modelsTrainedOn(
        store,
        retrainings.flatMap(({ id, trained }) => (trained ? id : [])),
      ),
    };
    log('erasure', {
      case: caseId,
      subject: subjectId,
      whole: !store.cases.get(caseId),
      files: result.files,
      searches: result.searches,
    });
    return { erased: result, unfinished: stopped };
  });
  for (const id of unfinished) tidyUp(context, id);
  context.codes.forget();
  context.sweep();
  return erased;
}
