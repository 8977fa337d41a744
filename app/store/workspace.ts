import { closeSync, mkdirSync, openSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../domain/errors.ts';
import { caseRepository } from './cases.ts';
import { Database } from './database.ts';
import { faceRepository } from './faces.ts';
import { OWNER_ONLY } from './files.ts';
import { galleryRepository } from './galleries.ts';
import { importRepository } from './imports.ts';
import { Inbox, Originals } from './originals.ts';
import { pairRepository } from './pairs.ts';
import { promotionRepository } from './promotions.ts';
import { retrainingRepository } from './retrainings.ts';
import { searchRepository } from './searches.ts';

const NAMES = { database: 'likeness.sqlite', originals: 'originals', inbox: 'inbox', models: 'retrained-models' };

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
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY.folder });
    // SQLite gives its log files the permissions of this one.
    closeSync(openSync(path, 'a', OWNER_ONLY.file));
    return new Database(path);
  } catch (error) {
    throw new Error(`The workspace ${folder} cannot be opened: ${messageOf(error)}`, { cause: error });
  }
}

export function openWorkspace(folder: string) {
  const database = openDatabase(folder);
  const store = {
    cases: caseRepository(database),
    faces: faceRepository(database),
    galleries: galleryRepository(database),
    imports: importRepository(database),
    pairs: pairRepository(database),
    promotions: promotionRepository(database),
    retrainings: retrainingRepository(database),
    searches: searchRepository(database),
  };
  return {
    database,
    store,
    originals: new Originals(join(folder, NAMES.originals)),
    inbox: new Inbox(join(folder, NAMES.inbox)),
  };
}

export type Store = ReturnType<typeof openWorkspace>['store'];
