import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, globSync, openSync, renameSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../domain/shared/errors.ts';
import { makeFolder, OWNER_ONLY } from '../formats/files/files.ts';
import { NAMES, OWN_FILES, retrainedModelsIn, STAGED_MODELS } from '../formats/files/workspace-layout.ts';
import { accountRepository } from './accounts/accounts.ts';
import { auditRepository } from './accounts/audit.ts';
import { caseRepository } from './cases/cases.ts';
import { faceRepository } from './cases/faces.ts';
import { galleryRepository } from './cases/galleries.ts';
import { markingRepository } from './cases/markings.ts';
import { originRepository } from './cases/origins.ts';
import { typedTimeRepository } from './cases/times.ts';
import { erasureRecordRepository } from './erasure/erasure-records.ts';
import { erasureRepository } from './erasure/erasure.ts';
import { rowRepository } from './handover/case-rows.ts';
import { restoreRepository } from './handover/restore.ts';
import { importRepository } from './imports/imports.ts';
import { undoRepository } from './imports/undo.ts';
import { videoSegmentRepository } from './imports/video-segments.ts';
import { jobRepository } from './jobs/jobs.ts';
import { promotionRepository } from './models/promotions.ts';
import { validationRepository } from './models/validations.ts';
import { peopleRepository } from './people/people.ts';
import { videoRepository } from './player/videos.ts';
import { assignmentRepository } from './review/assignments.ts';
import { judgementRepository } from './review/judgements.ts';
import { usageRepository } from './review/usage.ts';
import { subjectRepository } from './rosters/subjects.ts';
import { batchRepository } from './search/batches.ts';
import { codeBlockRepository } from './search/code-blocks.ts';
import { scoreRepository } from './search/scores.ts';
import { searchRepository } from './search/searches.ts';
import { Database } from './shared/database.ts';
import { Leases, type Lease } from './shared/leases.ts';
import { requireLocalDisk } from './shared/local-disk.ts';
import { Inbox, Originals } from './shared/originals.ts';
import { Uploads } from './shared/uploads.ts';
import { rosterBlockRepository } from './standing/blocks.ts';
import { rosterDraftRepository } from './standing/drafts.ts';
import { rosterEntryRepository } from './standing/entries.ts';
import { listedEntryRepository } from './standing/listed-entries.ts';
import { rosterRepository } from './standing/rosters.ts';
import { pairRepository } from './training/pairs.ts';
import { retrainingRepository } from './training/retrainings.ts';

function openDatabase(folder: string): Database {
  const path = join(folder, NAMES.database);
  try {
    makeFolder(folder);
    // SQLite gives its log files the permissions of this one. Closing it later would drop this process's locks on it.
    if (!existsSync(path)) closeSync(openSync(path, 'a', OWNER_ONLY.file));
    return new Database(path);
  } catch (error) {
    throw new Error(`The workspace ${folder} cannot be opened: ${messageOf(error)}`, { cause: error });
  }
}

export function storeOn(database: Database) {
  return {
    accounts: accountRepository(database),
    assignments: assignmentRepository(database),
    audit: auditRepository(database),
    batches: batchRepository(database),
    cases: caseRepository(database),
    codeBlocks: codeBlockRepository(database),
    erasure: erasureRepository(database),
    erasureRecords: erasureRecordRepository(database),
    faces: faceRepository(database),
    galleries: galleryRepository(database),
    imports: importRepository(database),
    jobs: jobRepository(database, new Leases(dirname(database.path))),
    judgements: judgementRepository(database),
    listedEntries: listedEntryRepository(database),
    markings: markingRepository(database),
    origins: originRepository(database),
    pairs: pairRepository(database),
    people: peopleRepository(database),
    promotions: promotionRepository(database),
    restore: restoreRepository(database),
    retrainings: retrainingRepository(database),
    rosterBlocks: rosterBlockRepository(database),
    rosterDrafts: rosterDraftRepository(database),
    rosterEntries: rosterEntryRepository(database),
    rosters: rosterRepository(database),
    rows: rowRepository(database),
    scores: scoreRepository(database),
    searches: searchRepository(database),
    videos: videoRepository(database),
    videoSegments: videoSegmentRepository(database),
    subjects: subjectRepository(database),
    typedTimes: typedTimeRepository(database),
    undo: undoRepository(database),
    usage: usageRepository(database),
    validations: validationRepository(database),
  };
}

export type Store = ReturnType<typeof storeOn>;
export type Workspace = ReturnType<typeof openWorkspace>;

/** Works in one transaction on a database other than the workspace's, which is brought up to today's schema. */
export function withStoreAt<T>(path: string, work: (store: Store) => T): T {
  using database = new Database(path);
  return database.write(() => work(storeOn(database)));
}

export function openWorkspace(folder: string) {
  requireLocalDisk(folder);
  // An erasure's VACUUM copies the whole database to a temporary file, which must not be on a less guarded disk.
  process.env.SQLITE_TMPDIR = folder;
  const database = openDatabase(folder);
  const store = storeOn(database);
  const leases = new Leases(folder);
  let ownLease: Lease | undefined;
  /** Each name in it begins with the lease of whoever works there. */
  const staging = join(folder, NAMES.staging);
  const scratchName = (): string => join(staging, `${(ownLease ??= leases.take()).name} ${randomUUID()}`);
  const isInUse = (scratch: string): boolean => leases.isHeld(scratch.split(' ')[0]!);

  function removeUnless(part: keyof typeof OWN_FILES, wanted: (name: string) => boolean): void {
    for (const path of globSync(OWN_FILES[part], { cwd: join(folder, NAMES[part]) }))
      if (!wanted(basename(path))) rmSync(join(folder, NAMES[part], path), { recursive: true, force: true });
  }

  /** Whether any process is at work on copies of what the workspace holds. */
  const isStaging = (): boolean => globSync(OWN_FILES.staging, { cwd: staging }).some(isInUse);

  /** Removes every file that no row names, and every trace of deleted rows from the database's pages and log. */
  function sweep(): void {
    database.write(() => {
      // An import and a restore store each original a moment before its row.
      if (store.jobs.isUsingOriginals() || isStaging()) {
        throw new Error(
          'The erased files leave the disk when the work under way has ended and the workspace is next opened.',
        );
      }
      const originals = new Set(store.erasure.originals());
      const keys = new Set(store.erasure.inboxKeys());
      removeUnless('originals', (name) => originals.has(name));
      removeUnless('inbox', (name) => keys.has(name));
      // Any of them may be a copy of what was erased. Their seats send them again.
      removeUnless('uploads', () => false);
      removeUnless('staging', isInUse);
    });
    database.compact();
    store.erasure.swept();
  }

  /** @returns whether none is due any more */
  function sweepIfDue(): boolean {
    try {
      if (store.erasure.isSweepDue()) sweep();
    } catch {
      // It stays due, and must not keep anybody from their work.
    }
    return !store.erasure.isSweepDue();
  }

  /** A restore's rows commit at once. Its models follow here, or after a crash when the workspace is next opened. */
  function finishRestore(): void {
    if (!store.restore.unfinished()) return;
    database.write(() => {
      const incoming = join(staging, store.restore.unfinished() ?? '', STAGED_MODELS);
      if (existsSync(incoming)) {
        rmSync(retrainedModelsIn(folder), { recursive: true, force: true });
        renameSync(incoming, retrainedModelsIn(folder));
      }
      store.restore.finished();
    });
  }

  /** A folder for copies of what the workspace holds. No erasure runs until it is released. */
  function stage(): { folder: string; release: () => Promise<void> } {
    const scratch = scratchName();
    // Under the write lock, an erasure has either committed or will see the folder.
    database.write(() => makeFolder(scratch));
    async function release(): Promise<void> {
      finishRestore();
      await rm(scratch, { recursive: true, force: true });
      if (!store.jobs.isUsingOriginals()) sweepIfDue();
    }
    return { folder: scratch, release };
  }

  async function withStaging<T>(use: (scratch: string) => Promise<T>): Promise<T> {
    const staged = stage();
    try {
      return await use(staged.folder);
    } finally {
      await staged.release();
    }
  }

  finishRestore();
  removeUnless('staging', isInUse);
  leases.clear();
  sweepIfDue();

  return {
    database,
    store,
    leases,
    scratchName,
    isStaging,
    stage,
    withStaging,
    sweep,
    sweepIfDue,
    originals: new Originals(join(folder, NAMES.originals), scratchName),
    inbox: new Inbox(join(folder, NAMES.inbox)),
    uploads: new Uploads(join(folder, NAMES.uploads)),

    /** @param use gets the path of a copy of the database, which is closed again, and what `read` found in it */
    withSnapshot: <Found, T>(read: (copy: Store) => Found, use: (path: string, found: Found) => Promise<T>) =>
      withStaging(async (scratch) => {
        const path = join(scratch, NAMES.database);
        await database.copyTo(path);
        return use(path, withStoreAt(path, read));
      }),

    /** @param use reads the workspace as it is at one moment, however long it takes */
    withReader: (use: (store: Store) => Promise<void>) =>
      withStaging(() => {
        const reader = openDatabase(folder);
        reader.run('BEGIN');
        return use(storeOn(reader)).finally(() => reader.close());
      }),

    withAttached: database.withAttached.bind(database),

    close: (): void => {
      ownLease?.[Symbol.dispose]();
      database.close();
    },
  };
}
