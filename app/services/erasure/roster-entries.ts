// Carries out a standing roster's changes. What leaves it is erased, but for the entries that a case's report lists.
import type { RosterChanges } from '../../domain/rosters/changes.ts';
import type { Roster, RosterEntry } from '../../domain/rosters/standing.ts';
import type { ErasureRecord } from '../../store/erasure/erasure-records.ts';
import type { Store } from '../../store/workspace.ts';
import { reportedFaces } from '../search/reported.ts';
import { summariseAfterLoss } from '../search/summary.ts';

/** How an erasure's record describes what left a roster, before it is hashed. These texts are part of the stored format. */
const THINGS = {
  roster: ({ createdAt }: Roster) => `roster ${createdAt}`,
  whole: 'whole roster',
  entry: ({ key }: RosterEntry) => `entry ${key}`,
  photo: (sha256: string) => `photo ${sha256}`,
};

/** Settles what cases have of photos that are in no roster any more. @returns the photos that they gave up */
function releaseFromCases(store: Store): string[] {
  return [...Map.groupBy(store.listedEntries.orphans(), ({ caseId }) => caseId)].flatMap(([caseId, orphans]) => {
    const searches = [...new Set(orphans.map(({ searchId }) => searchId))].map((id) => store.searches.get(id)!);
    const reported = new Map(
      searches.map(({ id, probeFaceIds }) => [id, reportedFaces(store, id).union(new Set(probeFaceIds))]),
    );
    const { kept = [], erased = [] } = Object.groupBy(orphans, ({ searchId, faceId }) =>
      reported.get(searchId)!.has(faceId) ? 'kept' : 'erased',
    );
    const images = store.listedEntries.heldOnlyFor(caseId, erased);
    store.listedEntries.keep(kept);
    store.listedEntries.erase(erased);
    store.erasure.fromCase(caseId, { images, receipts: [], subjectIds: [] });
    for (const search of searches) summariseAfterLoss(store, search);
    return images;
  });
}

/** Forgets those of these photos that nothing holds any more. */
export function letGo(store: Store, photos: string[]): void {
  if (store.erasure.dropAmong([...photos, ...releaseFromCases(store)])) store.erasure.callForSweep();
}

/** @returns the things that left, for an erasure's record, and the photos among them */
export function applyChanges(store: Store, roster: Roster, { put, remove }: Omit<RosterChanges, 'headings'>) {
  const entryOf = (id: number): RosterEntry => store.rosterEntries.get(roster.id, id)!;
  const removed = remove.map(entryOf);
  const touched = [...removed, ...put.flatMap(({ id }) => (id ? entryOf(id) : []))];
  for (const id of remove) store.rosterEntries.remove(id);
  for (const entry of put) store.rosterEntries.put(roster.id, entry);
  const photos = touched
    .flatMap((entry) => entry.photos.map(({ sha256 }) => sha256))
    .filter((sha256) => !store.rosterEntries.holds(roster.id, sha256));
  letGo(store, [...photos, ...store.rosterDrafts.drop(roster.id)]);
  if (removed.length > 0) store.erasure.callForSweep();
  const things = [...removed.map(THINGS.entry), ...photos.map(THINGS.photo)];
  return { photos, things: things.length > 0 ? [THINGS.roster(roster), ...things] : [] };
}

/** @returns the same */
export function removeRoster(store: Store, roster: Roster): ReturnType<typeof applyChanges> {
  const { photos } = applyChanges(store, roster, {
    put: [],
    remove: store.rosterEntries.list(roster.id).map(({ id }) => id),
  });
  store.rosters.remove(roster.id);
  return { photos, things: [THINGS.roster(roster), THINGS.whole] };
}

/** Takes out of a backup's rosters whoever has been removed since. @returns whether they held any of that */
export function repeatInRosters(backup: Store, record: ErasureRecord): boolean {
  const roster = backup.rosters.list().find((each) => record.covers(THINGS.roster(each)));
  if (!roster) return false;
  if (record.covers(THINGS.whole)) return (removeRoster(backup, roster), true);
  const { gone = [], staying = [] } = Object.groupBy(backup.rosterEntries.list(roster.id), (entry) =>
    record.covers(THINGS.entry(entry)) ? 'gone' : 'staying',
  );
  const put = staying.flatMap((entry) => {
    const photos = entry.photos.filter(({ sha256 }) => !record.covers(THINGS.photo(sha256)));
    return photos.length < entry.photos.length ? { ...entry, photos } : [];
  });
  applyChanges(backup, roster, { put, remove: gone.map(({ id }) => id) });
  if (put.length + gone.length === 0) return false;
  const stamp = { createdAt: record.erasedAt, createdBy: 'a restore' };
  backup.rosters.addVersion(
    roster.id,
    { added: 0, changed: put.length, removed: gone.length },
    roster.latest!.headings,
    stamp,
  );
  return true;
}
