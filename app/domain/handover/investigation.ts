// What a case's report says beyond its single searches.
import { placeText, provenanceText, timeSourceText } from '../cases/wording.ts';
import { GROUPING_CAUTION, peopleText, type PeopleSummary } from '../people/people.ts';
import { standingText } from '../review/judgements.ts';
import { batchText, type Batch } from '../search/batches.ts';
import { timelineText, type Timeline } from '../search/timeline.ts';
import type { Block } from '../shared/documents.ts';
import { baseName } from '../shared/origin.ts';
import { stampText } from '../shared/times.ts';
import { joined, sentences } from '../shared/wording.ts';

export interface Investigation {
  people: PeopleSummary | null;
  batches: (Batch & { searchIds: number[] })[];
  timelines: Timeline[];
}

/** A report is read, not searched, so a longer chronology is left to the window. */
const MOST_PRINTED = 300;

function chronologyBlocks(timeline: Timeline): Block[] {
  const { subject, sightings } = timeline;
  const rows = sightings
    .slice(0, MOST_PRINTED)
    .map(({ time, lane, face, searchId, rank, standing }) => [
      time ?? 'Not known',
      lane,
      joined([baseName(face.file), placeText(face), provenanceText({ exhibit: face.origins[0]?.exhibit })]),
      timeSourceText(face),
      `Search ${searchId}, rank ${rank}`,
      standing ? standingText(standing) : 'NOT REVIEWED',
    ]);
  return [
    { heading: `Chronology: ${subject}`, level: 2 },
    {
      text: sentences(
        timelineText(timeline),
        rows.length < sightings.length && `The first ${MOST_PRINTED} are printed.`,
      ),
    },
    {
      widths: [3.2, 2.5, 4, 5, 2, 3],
      rows: [['Time', 'Camera', 'File', 'Where the time is from', 'Found by', 'Review'], ...rows],
    },
  ];
}

export function investigationBlocks({ people, batches, timelines }: Investigation): Block[] {
  const chronologies = timelines.filter(({ sightings }) => sightings.length > 0);
  return [
    ...batches.flatMap((batch): Block[] => {
      const { headline, detail } = batchText(batch);
      const span = [...new Set([batch.searchIds[0]!, batch.searchIds.at(-1)!])].join(' to ');
      return [
        { heading: `Searched for as one batch: ${batch.subjects > 1 ? 'searches' : 'search'} ${span}`, level: 2 },
        { text: `${headline}. ${detail}` },
      ];
    }),
    ...(people
      ? ([
          { heading: 'People in the footage', level: 2 },
          {
            text: `On ${stampText(people.createdAt)}, ${people.createdBy} had the case’s faces grouped with the model ${people.model}. ${peopleText(people)} The cards bear no names. ${GROUPING_CAUTION}`,
          },
        ] satisfies Block[])
      : []),
    ...(chronologies.length > 0 ? [{ heading: 'Where and when', level: 1 } as const] : []),
    ...chronologies.flatMap(chronologyBlocks),
  ];
}
