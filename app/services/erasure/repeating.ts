// An erasure holds when older data comes in: a backup, an export, or an import that was begun before it.
import type { Case } from '../../domain/cases/records.ts';
import type { ErasureRecord } from '../../store/erasure/erasure-records.ts';
import type { HeldReceipt } from '../../store/erasure/erasure.ts';
import type { Store } from '../../store/workspace.ts';
import { carryOut, NOTHING, removalOf, type ErasureScope, type Removal } from './removal.ts';
import { repeatInRosters } from './roster-entries.ts';

/** How an erasure's record describes each kind of thing, before it is hashed. These texts are part of the stored format. */
const THINGS = {
  /** This very case, as a backup has it too. */
  case: ({ id, createdAt }: Case) => `case ${id} ${createdAt}`,
  /** Any copy of it: an export keeps the moment at which its case was made, and gets another id. */
  copy: (createdAt: string) => `copy ${createdAt}`,
  /** No other copy was here, so the erasure was meant for the case as such. */
  onlyCopy: 'only copy',
  whole: 'whole',
  file: (sha256: string) => `file ${sha256}`,
  receipt: ({ importedAt, position }: HeldReceipt) => `receipt ${importedAt} ${position}`,
  subjectOf: (sha256: string) => `subject ${sha256}`,
  anyTraining: 'training',
  training: (sha256: string) => `training ${sha256}`,
};

export function thingsIn(
  store: Store,
  { from, whole, images, receipts, subjectIds, trainingPhotos }: Removal,
): string[] {
  const copies = store.cases.list().filter(({ createdAt }) => createdAt === from?.createdAt);
  const parts = (): string[] => [
    ...images.map(THINGS.file),
    ...receipts.map(THINGS.receipt),
    ...(subjectIds.length > 0 ? images.map(THINGS.subjectOf) : []),
  ];
  return [
    ...(from ? [THINGS.case(from), THINGS.copy(from.createdAt)] : []),
    ...(copies.length === 1 ? [THINGS.onlyCopy] : []),
    ...(whole ? [THINGS.whole] : parts()),
    ...(trainingPhotos.length > 0 ? [THINGS.anyTraining, ...trainingPhotos.map(THINGS.training)] : []),
  ];
}

export function isWholeCase(record: ErasureRecord): boolean {
  return record.covers(THINGS.whole);
}

export function wholeCase(store: Store, from: Case): ErasureScope {
  const images = store.cases.files(from.id).map(({ sha256 }) => sha256);
  return { ...NOTHING, from, whole: true, images, receipts: store.erasure.receiptsOf(from.id) };
}

/** What an erasure names of an older state of its case. */
function scopeIn(store: Store, from: Case, record: ErasureRecord): ErasureScope {
  const all = wholeCase(store, from);
  if (isWholeCase(record)) return all;
  const images = new Set(all.images.filter((sha256) => record.covers(THINGS.file(sha256))));
  const isOfSubject = (faceId: number): boolean => {
    const { sha256 } = store.faces.get(faceId)!;
    return images.has(sha256) && record.covers(THINGS.subjectOf(sha256));
  };
  return {
    ...NOTHING,
    from,
    images: [...images],
    receipts: all.receipts.filter((each) => images.has(each.sha256 ?? '') || record.covers(THINGS.receipt(each))),
    subjectIds: store.subjects
      .listWithUndone(from.id)
      .flatMap(({ id, faceIds }) => (faceIds.some(isOfSubject) ? id : [])),
  };
}

/** @returns whether there was anything to remove */
function remove(store: Store, scope: ErasureScope): boolean {
  const { whole, images, receipts, trainingPhotos } = scope;
  if (!whole && images.length + receipts.length + trainingPhotos.length === 0) return false;
  carryOut(store, removalOf(store, scope));
  return true;
}

/** Carries out an erasure in a backup's database. @returns whether that held any of it */
export function repeatInBackup(backup: Store, record: ErasureRecord): boolean {
  const anyCopy = record.covers(THINGS.onlyCopy);
  const cases = backup.cases
    .list()
    .filter((each) => record.covers(anyCopy ? THINGS.copy(each.createdAt) : THINGS.case(each)));
  const inCase = cases.filter((from) => remove(backup, scopeIn(backup, from, record))).length > 0;
  const photos = record.covers(THINGS.anyTraining) ? backup.pairs.faces().map(({ sha256 }) => sha256) : [];
  const trainingPhotos = photos.filter((sha256) => record.covers(THINGS.training(sha256)));
  return remove(backup, { ...NOTHING, trainingPhotos }) || inCase || repeatInRosters(backup, record);
}

/** Carries out an erasure in a database that holds only an exported copy of its case. */
export function repeatInCopy(copy: Store, record: ErasureRecord): boolean {
  return remove(copy, scopeIn(copy, copy.cases.list()[0]!, record));
}

/** The erasures in a case, or in any copy of it, since a moment. */
export function erasuresInCopies(store: Store, caseCreatedAt: string, since: string): ErasureRecord[] {
  return store.erasureRecords.list().filter((each) => each.erasedAt > since && each.covers(THINGS.copy(caseCreatedAt)));
}

/** @returns what tells the files that were erased from a case since a moment, or nothing if there was no erasure */
export function erasedSince(store: Store, caseId: number, since: string): ((sha256: string) => boolean) | undefined {
  const thing = THINGS.case(store.cases.get(caseId)!);
  const records = store.erasureRecords.list().filter((each) => each.erasedAt > since && each.covers(thing));
  return records.length > 0 ? (sha256) => records.some((each) => each.covers(THINGS.file(sha256))) : undefined;
}
