// A second review on another machine: the faces go out with no score or judgement, and the judgements come back.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Sealing } from '../../domain/access.ts';
import { found } from '../../domain/errors.ts';
import { sameName } from '../../domain/names.ts';
import { FEATURES, FINDINGS, OUTCOMES } from '../../domain/review.ts';
import { count } from '../../domain/wording.ts';
import { writeArchive, type Unpacked } from '../../store/archive/file.ts';
import type { Row, Tables } from '../../store/archive/rows.ts';
import type { Store } from '../../store/workspace.ts';
import { awaitingReview, lookAt, mayKnow, unfinished } from '../review/blindness.ts';
import { lineUp, record } from '../review/judging.ts';
import type { Context } from '../workbench.ts';
import { addCaseFrom, entriesOf, keepOriginals, tablesIn } from './case-files.ts';

const LINE_UP = 'line-up.json';
const REVIEW = 'review.json';

const returned = z.object({
  package: z.uuid(),
  reviewer: z.string().min(1),
  judgements: z.array(
    z.object({
      position: z.int(),
      outcome: z.enum(OUTCOMES),
      features: z.partialRecord(z.enum(FEATURES), z.enum(FINDINGS)),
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
      legal_hold: 0,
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

export async function exportPackage(context: Context, searchId: number, sealing: Sealing): Promise<void> {
  lookAt(context, searchId);
  const id = randomUUID();
  const { faces, tables } = context.write((store, _, log) => {
    const leads = awaitingReview(store, searchId);
    if (leads.length === 0) throw new Error('No candidate of this search waits for a second review.');
    const faceIds = lineUp(store, searchId, leads);
    store.assignments.addPackage(id, searchId, faceIds);
    log('export-package', { search: searchId });
    return { faces: faceIds, tables: blinded(context, store, searchId, faceIds, id) };
  });
  await writeArchive(sealing, 'review package', [{ name: LINE_UP, json: faces }, ...entriesOf(context, tables)]);
}

export async function importPackage(context: Context, archive: Unpacked): Promise<string> {
  context.permit('judge');
  const [tables, faces] = [tablesIn(archive), z.array(z.int()).parse(archive.json(LINE_UP))];
  const [search = {}] = tables.searches!;
  const id = z.uuid().parse(search.package);
  if (context.read((store) => store.assignments.packaged(id)).length > 0) {
    throw new Error('This workspace made this review package, or has opened it before.');
  }
  await keepOriginals(context, archive);
  return context.write((store, _, log) => {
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

export async function exportReview(context: Context, searchId: number, sealing: Sealing): Promise<void> {
  context.permit('judge', { searchId });
  const { actor } = context;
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
  await writeArchive(sealing, 'review', [{ name: REVIEW, json: review }]);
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
    if (faces.some(({ faceId }) => mayKnow(store, { id: null, name, roles: [] }, searchId, faceId))) {
      throw new Error(
        `${name} has judged these faces here, or seen their list, so this is no second opinion. Another person of that name must review under an account of their own.`,
      );
    }
    for (const { position, notes, ...judgement } of judgements) {
      const faceId = faces.find((face) => face.position === position)?.faceId;
      const made = {
        ...judgement,
        notes: `${notes}\n(Made in a review package.)`.trim(),
        independent: !judgement.sawList,
      };
      if (faceId) record(store, log, searchId, { ...made, faceId, createdBy: name });
    }
    store.assignments.dropPackage(id);
    log('import-review', { search: searchId });
    return `${count(judgements.length, 'judgement')} by ${reviewer} came back.`;
  });
}
