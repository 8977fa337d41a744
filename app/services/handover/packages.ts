// A second review on another machine: the faces go out with no score or judgement, and the judgements come back.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Actor } from '../../domain/accounts/access.ts';
import { FINDINGS, OUTCOMES, STORED_FEATURES } from '../../domain/review/judgements.ts';
import { found } from '../../domain/shared/errors.ts';
import { sameName } from '../../domain/shared/names.ts';
import { count } from '../../domain/shared/wording.ts';
import { FIRST_ENTRIES } from '../../formats/archive/format.ts';
import type { Unpacked } from '../../formats/archive/read.ts';
import { claimArchive } from '../../formats/archive/write.ts';
import type { Row, Tables } from '../../store/handover/case-rows.ts';
import type { Store } from '../../store/workspace.ts';
import { awaitingReview, hasSeen, mayKnow, revealedByFile, unfinished } from '../accounts/blind-review.ts';
import type { Context } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { lineUp, record } from '../review/judging.ts';
import { ID, sealedOutput } from '../shared/fields.ts';
import { entriesOf } from './export-case.ts';
import { addCaseFrom, tablesIn, takeIn, type Opening } from './import-case.ts';

const { 'review package': LINE_UP, review: REVIEW } = FIRST_ENTRIES;

const returned = z.object({
  package: z.uuid(),
  reviewer: z.string().min(1),
  judgements: z.array(
    z.object({
      position: z.int(),
      outcome: z.enum(OUTCOMES),
      features: z.partialRecord(z.enum(STORED_FEATURES), z.enum(FINDINGS)),
      notes: z.string(),
      sawList: z.boolean(),
      createdAt: z.iso.datetime(),
    }),
  ),
});

/** The rows that show these faces, and nothing that tells one from another: no score, judgement, file name or subject. */
function blinded({ originals }: Context, store: Store, searchId: number, faceIds: number[], id: string): Tables {
  const { caseId, probeFaceIds } = store.searches.get(searchId)!;
  const among = store.rows.among;
  const shown = [...probeFaceIds, ...faceIds];
  // A page or a frame goes out as an image of its own, and the rest of its file stays here.
  const pictures = [
    ...Map.groupBy(
      shown.map((faceId) => store.faces.get(faceId)!),
      ({ picture }) => picture,
    ),
  ].toSorted(([p], [q]) => p.localeCompare(q));
  const numberOf = (faceId: Row[string]): number =>
    1 + pictures.findIndex(([, faces]) => faces.some((face) => face.id === faceId));
  const [search = {}] = among('searches', 'id', [searchId]);
  return {
    cases: among('cases', 'id', [caseId]).map((row) => ({
      ...row,
      name: `Review package ${id.slice(0, 8)}`,
      purpose: '',
      authorised_by: '',
      authorised_on: null,
      authority: '',
      legal_hold: 0,
      created_at: new Date().toISOString(),
      created_by: '',
    })),
    galleries: among('galleries', 'case_id', [caseId]).map((row) => ({ ...row, name: `Gallery ${row.id}` })),
    originals: pictures.map(([sha256, [face]]) => ({ sha256, bytes: originals.size(sha256), ...face!.image })),
    case_files: pictures.map(([sha256], i) => ({ case_id: caseId, sha256, file: `Image ${i + 1}` })),
    detections: pictures.map(([sha256], i) => ({ id: i + 1, sha256, detector: 'packaged' })),
    faces: among('faces', 'id', shown).map((row) => ({ ...row, detection_id: numberOf(row.id!) })),
    thumbnails: among('thumbnails', 'face_id', shown),
    conditions: among('conditions', 'face_id', shown),
    models: among('models', 'id', [search.model_id!]).map((row) => ({ ...row, calibration: 'null' })),
    searches: [
      {
        ...search,
        package: id,
        import_id: null,
        batch_id: null,
        roster: 'null',
        authorisation: 'null',
        faces: 0,
        standing_out: 0,
        unsuitable: 0,
        rating: 'null',
        through: null,
        floor: null,
        depth: 0,
        unlisted: 0,
        created_by: '',
      },
    ],
    search_probes: among('search_probes', 'search_id', [searchId]),
  };
}

export const exportPackage = defineJob(
  { kind: 'export' },
  'look',
  { searchId: ID, ...sealedOutput('review package') },
  async (context, { searchId, file: path, passphrase }) => {
    const revealing = revealedByFile(context, [searchId]);
    const archive = await claimArchive({ path, passphrase }, 'review package');
    const id = randomUUID();
    const { faces, tables } = context.write((store, _, log) => {
      const leads = awaitingReview(store, searchId);
      if (leads.length === 0) throw new Error('No candidate of this search waits for a second review.');
      const faceIds = lineUp(store, searchId, leads);
      log('export-package', { search: searchId });
      return { faces: faceIds, tables: blinded(context, store, searchId, faceIds, id) };
    });
    await archive.write([{ name: LINE_UP, json: faces }, ...entriesOf(context, tables)], (place) =>
      context.write((store) => {
        store.assignments.addPackage(id, searchId, faces);
        revealing(place);
      }),
    );
  },
);

export async function importPackage(context: Context, archive: Unpacked, opening: Opening): Promise<string> {
  context.permit('judge');
  const faces = z.array(z.int()).parse(archive.json(LINE_UP));
  const [search = {}] = tablesIn(archive).searches!;
  const id = z.uuid().parse(search.package);
  if (context.read((store) => store.assignments.packaged(id)).length > 0) {
    throw new Error('This workspace made this review package, or has opened it before.');
  }
  return takeIn(context, archive, opening, (store, tables, log) => {
    const { caseId, name, idOf } = addCaseFrom(context, store, tables);
    store.assignments.addPackage(
      id,
      idOf('searches', Number(search.id)),
      faces.map((face) => idOf('faces', face)),
    );
    log('import-package', { case: caseId });
    return `The faces to review are in the case “${name}”.`;
  });
}

export const exportReview = defineJob(
  { kind: 'export' },
  'judge',
  { searchId: ID, ...sealedOutput('review') },
  async (context, { searchId, file: path, passphrase }) => {
    const { actor } = context;
    const archive = await claimArchive({ path, passphrase }, 'review');
    const review = context.write((store, _, log): z.infer<typeof returned> => {
      const id = found(store.searches.get(searchId)?.package ?? undefined, 'review package');
      const own = store.judgements
        .list(searchId)
        .filter(({ createdBy, superseded }) => sameName(createdBy, actor.name) && !superseded);
      if (own.length === 0 || unfinished(store, actor, searchId).length > 0) throw new Error('Judge every face first.');
      const positions = new Map(store.assignments.packaged(id).map(({ faceId, position }) => [faceId, position]));
      log('export-review', { search: searchId });
      return returned.parse({
        package: id,
        reviewer: actor.name,
        judgements: own.map((each) => ({ ...each, position: positions.get(each.faceId) })),
      });
    });
    await archive.write([{ name: REVIEW, json: review }]);
  },
);

/** Fails for somebody who has seen the list, or whose own leads these are. Another face that they judged before is no bar. */
function requireSecondPerson(store: Store, person: Actor, searchId: number, faceIds: number[]): void {
  const leads = awaitingReview(store, searchId).filter((faceId) => faceIds.includes(faceId));
  const isTheirs = (faceId: number): boolean =>
    store.judgements
      .list(searchId, faceId)
      .some(({ createdBy, outcome }) => outcome === 'potential' && sameName(createdBy, person.name));
  const sawList = faceIds.some((faceId) => hasSeen(store, person, searchId, faceId));
  if (!sawList && !(leads.length > 0 && leads.every(isTheirs))) return;
  throw new Error(
    `${person.name} made these leads, or has seen their list, so this is no second opinion. Another person of that name must review under an account of their own.`,
  );
}

export async function importReview(context: Context, archive: Unpacked): Promise<string> {
  context.permit('look');
  const { package: id, reviewer, judgements } = returned.parse(archive.json(REVIEW));
  return context.write((store, _, log) => {
    const faces = store.assignments.packaged(id);
    const searchId = faces[0]?.searchId;
    if (!searchId || store.searches.get(searchId)!.package)
      throw new Error('This review is not for a package from this workspace, or was taken in before.');
    context.permit('look', { searchId });
    // A name is all that tells one reviewer from another across machines.
    const name = store.accounts.list().find((account) => sameName(account.name, reviewer))?.name ?? reviewer;
    const person = { id: null, name, roles: [] };
    requireSecondPerson(
      store,
      person,
      searchId,
      faces.map(({ faceId }) => faceId),
    );
    const arrivals = judgements.flatMap(({ position, ...judgement }) => {
      const faceId = faces.find((face) => face.position === position)?.faceId;
      return faceId ? { ...judgement, faceId, known: mayKnow(store, person, searchId, faceId) } : [];
    });
    for (const { known, notes, ...judgement } of arrivals) {
      record(store, log, searchId, {
        ...judgement,
        notes: `${notes}\n(Made in a review package.)`.trim(),
        independent: !judgement.sawList && !known,
        createdBy: name,
      });
    }
    store.assignments.dropPackage(id);
    log('import-review', { search: searchId });
    const repeated = arrivals.filter(({ known }) => known).length;
    const remark = ` They had judged ${repeated} of these faces before, and count once for each.`;
    return `${count(arrivals.length, 'judgement')} by ${reviewer} came back.${repeated > 0 ? remark : ''}`;
  });
}
