// Which of a search's rows its case's report lists. Of a standing roster, a case keeps and hands over no others.
import type { Unreported } from '../../store/standing/listed-entries.ts';
import type { Store } from '../../store/workspace.ts';

/** The best rows, those that stand out up to a limit, and every face that somebody worked on. */
const LISTED = { best: 20, standingOut: 200 };

export function reportedFaces(store: Store, id: number): Set<number> {
  const workedOn = [
    ...store.judgements.list(id),
    ...store.judgements.adjustments(id),
    ...store.judgements.corrections(id),
  ];
  const rows = [
    // Entries that are gone keep their places, so that nobody moves up into the report.
    ...store.scores
      .ranked(id, { offset: 0, limit: LISTED.best }, { grouped: true })
      .filter(({ score }, i) => i + store.scores.absentAbove(id, score) < LISTED.best),
    ...store.scores.ranked(id, { offset: 0, limit: LISTED.standingOut }, { grouped: true, standingOut: true }),
    ...workedOn.filter(({ faceId }) => store.scores.get(id, faceId)),
  ];
  return new Set(rows.map(({ faceId }) => faceId));
}

/** The roster entries that a case's searches show and its report does not, and the photos that it holds only for those. */
export function unreportedEntries(store: Store, caseId: number): Unreported {
  const rows = [...Map.groupBy(store.listedEntries.candidatesIn(caseId), ({ searchId }) => searchId)].flatMap(
    ([id, entries]) => {
      const reported = reportedFaces(store, id);
      return entries.filter(({ faceId }) => !reported.has(faceId));
    },
  );
  return { rows, images: store.listedEntries.heldOnlyFor(caseId, rows) };
}
