import { z } from 'zod';
import type { Case } from '../../domain/cases/records.ts';
import type { Erased, ErasurePlan, ErasureTarget } from '../../domain/erasure/erasure.ts';
import { entryLabel } from '../../domain/rosters/standing.ts';
import { isSurely } from '../../domain/rosters/subjects.ts';
import { found } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import { baseName, fullName } from '../../domain/shared/origin.ts';
import { count } from '../../domain/shared/wording.ts';
import type { HeldReceipt } from '../../store/erasure/erasure.ts';
import type { Store } from '../../store/workspace.ts';
import type { StoreContext } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { discardIfCancelled } from '../models/retrained.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';
import { carryOut, NOTHING, removalOf, type ErasureScope } from './removal.ts';
import { thingsIn, wholeCase } from './repeating.ts';

const SHA256 = z.hash('sha256');

/** Each says what it is, so that nothing that is left out can come to mean the whole case. */
const TARGET = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('case'), caseId: ID }),
  z.strictObject({ kind: z.literal('subject'), caseId: ID, subjectId: ID }),
  z.strictObject({ kind: z.literal('file'), caseId: ID, sha256: SHA256 }),
  z.strictObject({ kind: z.literal('entry'), caseId: ID, name: NAME }),
  z.strictObject({ kind: z.literal('rows'), caseId: ID, name: NAME }),
  z.strictObject({ kind: z.literal('path'), caseId: ID, name: z.string().max(100_000) }),
  z.strictObject({ kind: z.literal('training'), photos: z.union([z.literal('all'), z.array(SHA256)]) }),
]);

type Named = Pick<ErasurePlan, 'what' | 'confirmation'> & { scope: ErasureScope };

/** Some originals with every receipt of theirs, among them those of the same paths that gave nothing. */
function withReceipts(
  all: HeldReceipt[],
  images: string[],
  named: HeldReceipt[] = [],
): Pick<ErasureScope, 'images' | 'receipts'> {
  const erased = new Set(images);
  const pathOf = ({ file, entry }: HeldReceipt): string => JSON.stringify([file, entry]);
  const paths = new Set(all.filter(({ sha256 }) => erased.has(sha256 ?? '')).map(pathOf));
  const own = all.filter((each) => (each.sha256 ? erased.has(each.sha256) : paths.has(pathOf(each))));
  return { images: [...erased], receipts: [...new Set([...own, ...named])] };
}

/** A roster's rows, with the originals that nothing else brought, such as photos that show no face. */
function withOwnImages(all: HeldReceipt[], rows: HeldReceipt[], photos: string[] = []) {
  const named = new Set(rows);
  const others = new Set(all.filter((each) => !named.has(each)).map(({ sha256 }) => sha256));
  const own = rows.flatMap(({ sha256 }) => (sha256 && !others.has(sha256) ? sha256 : []));
  return withReceipts(all, [...photos, ...own], rows);
}

function inCase(store: Store, from: Case, target: Exclude<ErasureTarget, { kind: 'training' }>): Named {
  if (target.kind === 'case')
    return { scope: wholeCase(store, from), what: `the whole case “${from.name}”`, confirmation: from.name };
  const receipts = store.erasure.receiptsOf(from.id);
  const named = (kind: string, name: string, confirmation: string, part: Partial<ErasureScope>): Named => {
    found(part.images?.[0] ?? part.receipts?.[0], `${kind} in this case`);
    return {
      scope: { ...NOTHING, ...part, from },
      what: `the ${kind} “${name}” from the case “${from.name}”`,
      confirmation,
    };
  };

  if (target.kind === 'file') {
    const name = found(store.cases.fileName(from.id, target.sha256), 'file in this case');
    return named('file', name, baseName(name), withReceipts(receipts, [target.sha256]));
  }
  if (target.kind === 'path') {
    const own = receipts.filter(
      (each) => (each.entry !== null && each.file === target.name) || (!each.sha256 && fullName(each) === target.name),
    );
    const entries = own.flatMap(({ sha256 }) => sha256 ?? []);
    return named('file', target.name, baseName(target.name), withReceipts(receipts, entries, own));
  }

  if (target.kind === 'entry') {
    const photos = store.listedEntries
      .photosIn(from.id)
      .flatMap((each) => (entryLabel(each) === target.name ? each.sha256 : []));
    return named('roster entry', target.name, target.name, withReceipts(receipts, photos));
  }

  const subjects = store.subjects.listWithUndone(from.id);
  const rowsOf = (name: string): HeldReceipt[] => receipts.filter(({ subject }) => subject === name);
  if (target.kind === 'rows') {
    const borne = subjects.some(({ name }) => name === target.name);
    return named('subject', target.name, target.name, withOwnImages(receipts, borne ? [] : rowsOf(target.name)));
  }
  const subject = found(
    subjects.find((each) => each.id === target.subjectId),
    'subject in this case',
  );
  const { id, name, reference, faceIds } = subject;
  // A row that gave no photo stays while somebody else remains whose it may be.
  const others = subjects.filter((other) => other.id !== id);
  const byName = others.some((other) => other.name === name) ? [] : rowsOf(name);
  const isOwn = reference !== null && !others.some((other) => sameName(other.reference ?? '', reference));
  const byReference = receipts.filter(
    (row) =>
      isOwn &&
      row.subject &&
      sameName(row.reference ?? '', reference) &&
      isSurely({ name: row.subject, reference: row.reference }, subject, true),
  );
  const rows = [...byName, ...byReference];
  const photos = faceIds.map((faceId) => store.faces.get(faceId)!.sha256);
  return named('subject', name, name, { ...withOwnImages(receipts, rows, photos), subjectIds: [id] });
}

function inTrainingSet(store: Store, photos: string[] | 'all'): Named {
  const wanted = photos === 'all' ? undefined : new Set(photos);
  const faces = store.pairs.faces().filter(({ sha256 }) => wanted?.has(sha256) ?? true);
  const { file } = found(faces[0], 'photo in the training set');
  const trainingPhotos = [...new Set(faces.map(({ sha256 }) => sha256))];
  const scope = { ...NOTHING, trainingPhotos };
  if (wanted && trainingPhotos.length === 1)
    return { scope, what: `the training photo “${file}”`, confirmation: baseName(file) };
  const some = count(trainingPhotos.length, 'photo');
  return { scope, what: wanted ? `${some} of the training set` : 'the whole training set', confirmation: some };
}

/** Fails if a legal hold covers any of it. */
function planned(store: Store, target: ErasureTarget) {
  const { scope, ...words } =
    target.kind === 'training'
      ? inTrainingSet(store, target.photos)
      : inCase(store, found(store.cases.get(target.caseId), 'case'), target);
  if (scope.from?.legalHold) throw new Error('This case is under a legal hold, so nothing in it can be erased.');
  const held = scope.trainingPhotos
    .flatMap((sha256) => store.cases.holdersOf(sha256))
    .find(({ legalHold }) => legalHold);
  if (held) throw new Error(`The case ${held.name} is under a legal hold, so its photos stay in the training set.`);
  return { ...words, removal: removalOf(store, scope) };
}

export function planOf(context: StoreContext, target: ErasureTarget): ErasurePlan {
  return context.read((store) => {
    const { removal, ...words } = planned(store, target);
    const images = new Set(removal.images);
    const alsoSubjects = (removal.from && !removal.whole ? store.subjects.listWithUndone(removal.from.id) : [])
      .filter(
        ({ id, faceIds }) =>
          !removal.subjectIds.includes(id) && faceIds.every((face) => images.has(store.faces.get(face)!.sha256)),
      )
      .map(({ name }) => name);
    return { ...words, ...removal.counts, alsoSubjects };
  });
}

export function requireQuiet(store: Store): void {
  if (store.jobs.isUsingOriginals())
    throw new Error(
      'An import, a search of every frame or a retraining is running. Wait for it to end, or stop it. "likeness jobs list" names it.',
    );
}

export function eraseNow(context: StoreContext, target: ErasureTarget): Erased {
  const { counts, unfinished } = context.write((store, { createdAt }, log) => {
    const { removal } = planned(store, target);
    requireQuiet(store);
    if (context.isStaging())
      throw new Error(
        'Other work, such as a backup or an export, is copying files just now. Erase when that has ended.',
      );
    const things = thingsIn(store, removal);
    carryOut(store, removal);
    store.erasure.dropUnheld();
    store.jobs.removeStopped();
    store.erasureRecords.add(createdAt, things);
    const { models, cancelled, heldElsewhere, ...amounts } = removal.counts;
    log('erasure', { case: removal.from?.id, subject: removal.subjectIds[0], whole: removal.whole, ...amounts });
    for (const id of removal.unfinished) log('retraining-cancelled', { retraining: id });
    return removal;
  });
  for (const id of unfinished) discardIfCancelled(context, id);
  context.sweep();
  return counts;
}

/** What an erasure would take, for the admin to confirm. */
export const planErasure = defineCall('administer', { target: TARGET }, (context, { target }) =>
  context.offThread(import.meta.url, planOf, target),
);

/** Erases a case, a part of one, or training photos, with all that was made of them. Once it has begun, it cannot be stopped. */
export const erase = defineJob({ kind: 'erasure' }, 'administer', { target: TARGET }, (context, { target }) =>
  context.playback
    .during(() => context.offThread(import.meta.url, eraseNow, target))
    .finally(() => context.codes.prune(context)),
);

export function sweepNow(context: StoreContext): void {
  context.sweepIfDue();
}

/** Takes off the disk what was erased while other work kept it there. */
export const sweepLater = defineJob({ kind: 'erasure' }, 'administer', {}, (context) =>
  context.offThread(import.meta.url, sweepNow),
);
