// What there is to erase, and what is meant by a name that somebody types.

import { z } from 'zod';
import type { ErasureTarget, Holding } from '../../domain/erasure/erasure.ts';
import { entryLabel } from '../../domain/rosters/standing.ts';
import { cleanName, letters, nameKey } from '../../domain/shared/names.ts';
import { baseName, fullName } from '../../domain/shared/origin.ts';
import type { Store } from '../../store/workspace.ts';
import { NAMED, NO_SUCH_FILE, storedFileNamed } from '../cases/named-files.ts';
import type { Context, StoreContext } from '../context.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';
import { listedPath, listedPaths } from '../shared/file-fields.ts';
import { listGiven } from '../shared/given-files.ts';

const MOST_LISTED = 50;

function subjectsIn(store: Store, caseId: number): Holding[] {
  const subjects = store.subjects.listWithUndone(caseId);
  const borne = new Set(subjects.map(({ name }) => name));
  const onRows = new Set(store.erasure.receiptsOf(caseId).flatMap(({ subject }) => subject ?? []));
  const photoOf = (faceId: number): string => baseName(store.cases.fileName(caseId, store.faces.get(faceId)!.sha256)!);
  const listed = new Set(store.listedEntries.photosIn(caseId).map(entryLabel));
  return [
    ...subjects.map(({ id, name, faceIds }): Holding => ({
      name,
      target: { kind: 'subject', caseId, subjectId: id },
      // Only the few that are shown need it.
      get detail() {
        return `#${id}, ${faceIds.map(photoOf).join(', ')}`;
      },
    })),
    ...[...onRows.difference(borne)].map((name): Holding => ({
      name,
      target: { kind: 'rows', caseId, name },
      detail: 'On a roster, but no photo bears this name',
    })),
    ...Array.from(listed, (name): Holding => ({
      name,
      target: { kind: 'entry', caseId, name },
      detail: 'From a standing roster, which keeps its own copy',
    })),
  ];
}

/** Each under every path that it came by. ZIP files and unreadable files are not stored, and have only their path. */
function filesIn(store: Store, caseId: number): Holding[] {
  const receipts = store.erasure.receiptsOf(caseId);
  const copies = Map.groupBy(receipts, ({ sha256 }) => sha256);
  const zips = new Set(
    receipts.flatMap(({ file, entry, subject }) => (entry !== null && subject === null ? file : [])),
  );
  const unread = new Set(copies.get(null)?.map(fullName));
  const byPath = (names: Set<string>, detail: string): Holding[] =>
    Array.from(names, (name) => ({ name, detail, target: { kind: 'path', caseId, name } }));
  return [
    ...store.cases.files(caseId).map(({ file, sha256 }): Holding => {
      const aliases = [...new Set(copies.get(sha256)?.map(fullName))].filter((name) => name !== file);
      return { name: file, aliases, target: { kind: 'file', caseId, sha256 }, detail: `SHA-256 ${sha256}` };
    }),
    ...byPath(zips, 'A ZIP file: all that came out of it'),
    ...byPath(unread.difference(zips), 'Not read: only its name is kept'),
  ];
}

function trainingPhotosIn(store: Store): Holding[] {
  const photos = new Map(store.pairs.faces().map(({ sha256, file }) => [sha256, file]));
  return Array.from(photos, ([sha256, name]) => ({
    name,
    target: { kind: 'training', photos: [sha256] },
    detail: `SHA-256 ${sha256}`,
  }));
}

const WANTED = z.union([
  z.strictObject({ of: z.enum(['subjects', 'files']), caseId: ID }),
  z.strictObject({ of: z.literal('training') }),
]);

export function holdingsWith(
  context: StoreContext,
  wanted: z.infer<typeof WANTED>,
  text: string,
): { first: Holding[]; all: number } {
  return context.read((store) => {
    const all =
      wanted.of === 'training'
        ? trainingPhotosIn(store)
        : { subjects: subjectsIn, files: filesIn }[wanted.of](store, wanted.caseId);
    const part = nameKey(text);
    const matching = all.filter(({ name, aliases = [] }) =>
      [name, ...aliases].some((each) => nameKey(each).includes(part)),
    );
    return { first: matching.slice(0, MOST_LISTED).map((each) => ({ ...each })), all: matching.length };
  });
}

/** The first few whose name holds a text, and how many do. */
export const listHoldings = defineCall(
  'administer',
  { wanted: WANTED, text: z.string().max(100_000) },
  (context, { wanted, text }) => context.offThread(import.meta.url, holdingsWith, wanted, text),
);

function subjectNamed(store: Store, caseId: number, typed: string): ErasureTarget {
  const subjects = subjectsIn(store, caseId);
  const exact = subjects.filter(({ name }) => name === cleanName(typed));
  const numbered = subjects.find(({ target }) => target.kind === 'subject' && `#${target.subjectId}` === typed);
  // Somebody may be both a subject and a roster's entry. Erasing by their name again takes the entry.
  if (exact.filter(({ target }) => target.kind === 'subject').length > 1) {
    const each = exact.slice(0, MOST_LISTED).map(({ detail }) => detail);
    throw new Error(
      `Several subjects have that name. Give the number of one, as in --subject "#1": ${each.join('; ')}.`,
    );
  }
  const subject = exact[0] ?? numbered;
  if (subject) return subject.target;
  // A roster's subject has their reference in their name.
  const near = subjects.find(({ name }) => letters(name).includes(letters(typed)));
  throw new Error(`There is no such subject in this case.${near ? ` Did you mean "${near.name}"?` : ''}`);
}

async function targetOfFile(context: Context, caseId: number, typed: string): Promise<ErasureTarget> {
  const { sha256, names } = await storedFileNamed(context, caseId, typed);
  if (sha256) return { kind: 'file', caseId, sha256 };
  const byPath = context.read((store) => filesIn(store, caseId)).find(({ name }) => names.includes(name));
  if (byPath) return byPath.target;
  throw new Error(NO_SUCH_FILE);
}

export const targetNamed = defineCall(
  'administer',
  { caseId: ID, file: listedPath(NAMED).optional(), subject: NAME.optional() },
  async (context, { caseId, file, subject }): Promise<ErasureTarget> => {
    if (subject !== undefined) return context.read((store) => subjectNamed(store, caseId, subject));
    return file === undefined ? { kind: 'case', caseId } : targetOfFile(context, caseId, file);
  },
);

/** Each is a photo, a copy of one, its SHA-256, or a folder that photos were added from */
export const trainingPhotosNamed = defineCall(
  'administer',
  { files: listedPaths(NAMED) },
  async (context, { files: { paths } }): Promise<ErasureTarget> => {
    const faces = context.read((store) => store.pairs.faces());
    const photos: string[] = [];
    for (const { typed, path, sha256: copied } of await listGiven(context, NAMED, paths)) {
      const isInside = (file: string): boolean =>
        path !== '' && file.startsWith(path) && /[/\\]/.test(file.charAt(path.length));
      const named = faces.filter(({ file, sha256 }) => file === path || isInside(file) || sha256 === typed);
      const copy = named.length === 0 && copied;
      const own = copy ? faces.filter(({ sha256 }) => sha256 === copy) : named;
      if (own.length === 0) throw new Error(`The training set has no photo from ${typed}.`);
      photos.push(...own.map(({ sha256 }) => sha256));
    }
    return { kind: 'training', photos };
  },
);
