import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, globSync, openSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import { accountRepository } from './accounts.ts';
import { rowRepository } from './archive/rows.ts';
import { auditRepository } from './audit.ts';
import { caseRepository } from './cases.ts';
import { codeBlockRepository } from './code-blocks.ts';
import { Database } from './database.ts';
import { erasureRepository } from './erasure.ts';
import { faceRepository } from './faces.ts';
import { makeFolder, OWNER_ONLY } from './files.ts';
import { galleryRepository } from './galleries.ts';
import { importRepository } from './imports.ts';
import { Inbox, Originals } from './originals.ts';
import { originRepository } from './origins.ts';
import { pairRepository } from './pairs.ts';
import { promotionRepository } from './promotions.ts';
import { retrainingRepository } from './retrainings.ts';
import { assignmentRepository } from './review/assignments.ts';
import { judgementRepository } from './review/judgements.ts';
import { isRunning } from './processes.ts';
import { scoreRepository } from './scores.ts';
import { searchRepository } from './searches.ts';
import { stretchRepository } from './stretches.ts';
import { subjectRepository } from './subjects.ts';
import { undoRepository } from './undo.ts';

const NAMES = {
  database: 'likeness.sqlite',
  originals: 'originals',
  inbox: 'inbox',
  models: 'retrained-models',
  staging: 'staging',
};

/** What Likeness names its files in each folder. A workspace may be put in a folder of the user's, whose files must stay. */
const OWN_FILES = {
  originals: `??/${'[0-9a-f]'.repeat(64)}*`,
  inbox: '????????-????-4???-????-????????????*',
  staging: '[0-9]* ????????-????-4???-????-????????????',
};

export function retrainedModelsIn(folder: string): string {
  return join(folder, NAMES.models);
}

/** What a workspace keeps in its folder, which is never taken for evidence. */
export function ownPaths(folder: string): string[] {
  return [...Object.values(NAMES), `${NAMES.database}-wal`, `${NAMES.database}-shm`].map((name) =>
    join(realpathSync(folder), name),
  );
}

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
    cases: caseRepository(database),
    codeBlocks: codeBlockRepository(database),
    erasure: erasureRepository(database),
    faces: faceRepository(database),
    galleries: galleryRepository(database),
    imports: importRepository(database),
    judgements: judgementRepository(database),
    origins: originRepository(database),
    pairs: pairRepository(database),
    promotions: promotionRepository(database),
    retrainings: retrainingRepository(database),
    rows: rowRepository(database),
    scores: scoreRepository(database),
    searches: searchRepository(database),
    stretches: stretchRepository(database),
    subjects: subjectRepository(database),
    undo: undoRepository(database),
  };
}

export type Store = ReturnType<typeof storeOn>;
export type Workspace = ReturnType<typeof openWorkspace>;

export function openWorkspace(folder: string) {
  // An erasure's VACUUM copies the whole database to a temporary file, which must not be on a less guarded disk.
  process.env.SQLITE_TMPDIR = folder;
  const database = openDatabase(folder);
  const store = storeOn(database);
  /** Each name in it begins with the id of the process that works there. */
  const staging = join(folder, NAMES.staging);
  const scratchName = (): string => join(staging, `${process.pid} ${randomUUID()}`);

  function removeUnless(part: keyof typeof OWN_FILES, wanted: (name: string) => boolean): void {
    for (const path of globSync(OWN_FILES[part], { cwd: join(folder, NAMES[part]) }))
      if (!wanted(basename(path))) rmSync(join(folder, NAMES[part], path), { recursive: true, force: true });
  }

  /** Removes every file that no row names, and every trace of deleted rows from the database's pages and log. */
  function sweep(): void {
    database.write(() => {
      // A running import stores each original a moment before its row.
      if (store.erasure.runners().some((runner) => isRunning(runner) && Number.parseInt(runner) !== process.pid)) {
        throw new Error(
          'The erased files leave the disk when the running import has ended and the workspace is next opened.',
        );
      }
      const [originals, keys] = [new Set(store.erasure.originals()), new Set(store.erasure.inboxKeys())];
      removeUnless('originals', (name) => originals.has(name));
      removeUnless('inbox', (name) => keys.has(name));
      removeUnless('staging', isRunning);
    });
    database.compact();
    store.erasure.swept();
  }

  removeUnless('staging', isRunning);
  try {
    if (store.erasure.isSweepDue()) sweep();
  } catch {
    // It stays due, and must not keep anybody from their work.
  }

  return {
    database,
    store,
    scratchName,
    sweep,
    originals: new Originals(join(folder, NAMES.originals), scratchName),
    inbox: new Inbox(join(folder, NAMES.inbox)),

    /** @param use gets a copy of the database, and the originals that it names */
    async withSnapshot(use: (path: string, originals: string[]) => Promise<void>): Promise<void> {
      const scratch = scratchName();
      const path = join(scratch, NAMES.database);
      makeFolder(scratch);
      try {
        await database.copyTo(path);
        const copy = new Database(path);
        const originals = storeOn(copy).erasure.originals();
        copy.close();
        await use(path, originals);
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },

    /** @param use reads the workspace as it is at one moment, however long it takes */
    async withReader(use: (store: Store) => Promise<void>): Promise<void> {
      const reader = openDatabase(folder);
      reader.run('BEGIN');
      await use(storeOn(reader)).finally(() => reader.close());
    },

    /** Other connections stay open, and see the new content. */
    async replaceWith(path: string): Promise<void> {
      const source = new Database(path);
      await source.copyTo(join(folder, NAMES.database)).finally(() => source.close());
    },
  };
}
