// A case as a PDF fit for disclosure: what speaks against a lead is in it too.
import pMap from 'p-map';
import type { CaseFace } from '../../domain/cases/records.ts';
import { isSameFace } from '../../domain/faces/faces.ts';
import { investigationBlocks, type Investigation } from '../../domain/handover/investigation.ts';
import { caseBlocks, fileBlocks, isLead, searchBlocks, type SearchRecord } from '../../domain/handover/report.ts';
import type { Licence } from '../../domain/models/models.ts';
import { RESEARCH_ONLY } from '../../domain/models/wording.ts';
import { batchOf } from '../../domain/search/batches.ts';
import type { Candidate } from '../../domain/search/searches.ts';
import type { Block, Document } from '../../domain/shared/documents.ts';
import { found } from '../../domain/shared/errors.ts';
import { LEAD_NOTICE } from '../../domain/shared/wording.ts';
import { claimOutput, type Output } from '../../formats/files/outputs.ts';
import { csvOf } from '../../formats/sheets/write.ts';
import type { StoredSearch } from '../../store/search/searches.ts';
import type { Store } from '../../store/workspace.ts';
import { revealedByFile } from '../accounts/blind-review.ts';
import type { Context } from '../context.ts';
import { counter, defineJob, type Watcher } from '../jobs/define.ts';
import { summaryOfPeople } from '../people/cards.ts';
import { candidatesOf, describeSearch } from '../search/candidates.ts';
import { reportedFaces, unreportedEntries } from '../search/reported.ts';
import { searchesBySubject, timelineOf } from '../search/timeline.ts';
import type { InputOf } from '../shared/call.ts';
import { FLAG, ID } from '../shared/fields.ts';
import { outputPath } from '../shared/file-fields.ts';
import { isOwnPdf } from '../shared/own-pdf.ts';
import { VERSION } from '../shared/settings.ts';
import { licenceOf } from './licence.ts';

const REQUEST = { caseId: ID, file: outputPath(claimReport), showAllFaces: FLAG };
const TITLE = 'Facial search report: ';

function claimReport(path: string): Promise<Output> {
  return claimOutput(path, 'a report as Likeness wrote it', (there) => isOwnPdf(there, TITLE));
}

function recordOf(store: Store, stored: StoredSearch, licence: Licence | null): SearchRecord {
  const { id, model, galleryId, importId } = stored;
  const judgements = store.judgements.list(id);
  const adjustments = store.judgements.adjustments(id);
  const corrections = store.judgements.corrections(id);
  const candidates = candidatesOf(store, id, [...reportedFaces(store, id)]).toSorted((p, q) => p.rank - q.rank);
  const framesUnder = ({ face }: Candidate): Candidate[] =>
    candidatesOf(
      store,
      id,
      store.scores.led(id, face.id).map(({ faceId }) => faceId),
    );
  return {
    search: describeSearch(store, stored),
    model: { ...model, licence },
    gallery: store.galleries.get(galleryId)!.name,
    detectors: store.faces.detectorsOf(id),
    leftOut: store.imports.countLeftOut(galleryId, importId),
    unscored: store.searches.countUnscored(stored),
    rowsStandingOut: store.scores.count(id, { grouped: true, standingOut: true }),
    candidates,
    frames: new Map(
      candidates.filter((each) => isLead(each, judgements)).map((lead) => [lead.face.id, framesUnder(lead)]),
    ),
    judgements,
    adjustments,
    corrections,
  };
}

function investigationOf(store: Store, caseId: number): Investigation {
  if (store.people.isStale(caseId)) store.people.recountAll(caseId);
  return {
    people: summaryOfPeople(store, caseId),
    batches: store.batches
      .list(caseId)
      .toReversed()
      .map((batch) => {
        const searches = store.searches.ofBatch(batch.id).map((search) => describeSearch(store, search));
        return { ...batchOf(batch, searches), searchIds: searches.map(({ id }) => id) };
      }),
    timelines: searchesBySubject(store, caseId).map((searches) => timelineOf(store, searches)),
  };
}

async function write(
  context: Context,
  { caseId, file: path, showAllFaces = false }: InputOf<typeof REQUEST>,
  job: Watcher,
): Promise<boolean> {
  const searches = context.read((store) => store.searches.scored(caseId));
  const placing = revealedByFile(
    context,
    searches.map(({ id }) => id),
  );
  const output = await claimReport(path);
  const licences = await Promise.all(searches.map((search) => licenceOf(context, search)));

  const { records, ...facts } = context.write((store, stamp, log) => {
    log('report', { case: caseId, showAllFaces });
    const unreported = new Set(unreportedEntries(store, caseId).images);
    return {
      ...stamp,
      details: found(store.cases.get(caseId), 'case'),
      zone: store.cases.zoneOf(caseId),
      files: store.cases.files(caseId).filter(({ sha256 }) => !unreported.has(sha256)),
      investigation: investigationOf(store, caseId),
      leftOut: store.imports.leftOutOf(caseId),
      head: store.audit.log().head()!,
      records: searches.map(({ id }, i) => recordOf(store, found(store.searches.get(id), 'search'), licences[i]!)),
    };
  });

  async function exhibit(face: CaseFace, shown: CaseFace[]) {
    const isShown = (other: CaseFace['box']): boolean =>
      shown.some(({ picture, box }) => picture === face.picture && isSameFace(box, other));
    const hidden = showAllFaces
      ? []
      : context.read((store) => store.faces.boxesAround(face)).filter((box) => !isShown(box));
    return context.engine.run('exhibit', { bytes: await context.originals.read(face.picture), face, hidden });
  }

  const blocks: Block[] = [
    ...caseBlocks({ ...facts, records, version: VERSION, showAllFaces }),
    ...investigationBlocks(facts.investigation),
  ];
  for (const [i, record] of records.entries()) {
    counter(job, 'Searches')(i, records.length);
    const faces = [
      ...record.search.probes,
      ...record.candidates.filter((each) => isLead(each, record.judgements)).map(({ face }) => face),
    ];
    const pictures = await pMap(faces, async (face) => [face.id, await exhibit(face, faces)] as const, {
      concurrency: context.engine.capacity,
    });
    blocks.push(...searchBlocks(record, new Map(pictures)));
  }
  const document: Document = {
    title: TITLE + facts.details.name,
    header: licences.some((licence) => licence?.researchOnly) ? `${LEAD_NOTICE}\n${RESEARCH_ONLY}` : LEAD_NOTICE,
    footer: `Audit log head ${facts.head}`,
    blocks: [...blocks, ...fileBlocks(records, facts.files, facts.leftOut, csvOf)],
  };
  const { pdf, lackedFonts } = await context.engine.run('print', document);
  job.signal.throwIfAborted();
  await output.write(pdf, placing);
  return lackedFonts;
}

/** @returns whether some characters had no font on this machine */
export const writeReport = defineJob({ kind: 'report' }, 'look', REQUEST, (context, request, job) =>
  // Staging keeps an erasure out while the report holds what it has read.
  context.withStaging(() => write(context, request, job)),
);
