// What a workspace’s folder holds.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

export const NAMES = {
  database: 'likeness.sqlite',
  originals: 'originals',
  inbox: 'inbox',
  models: 'retrained-models',
  staging: 'staging',
  leases: 'leases',
  uploads: 'seat-uploads',
  certificate: 'server.pem',
};

/** What Likeness names its files in each folder. A workspace may be put in a folder of the user's, whose files must stay. */
export const OWN_FILES = {
  originals: `??/${'[0-9a-f]'.repeat(64)}*`,
  inbox: '????????-????-4???-????-????????????*',
  staging: '[0-9a-f]* ????????-????-4???-????-????????????',
  leases: '????????-????-4???-????-????????????',
  uploads: `[0-9]*-${'[0-9a-f]'.repeat(64)}*`,
};

/** Where an unpacked backup has the retrained models. */
export const STAGED_MODELS = 'models';

/** The folder, within one of the staging area's, that a file is written to for a seat to fetch. */
export const FOR_A_SEAT = 'for-a-seat';

export function retrainedModelsIn(folder: string): string {
  return join(folder, NAMES.models);
}

export function isWorkspace(folder: string): boolean {
  return existsSync(join(folder, NAMES.database));
}

/** What a workspace keeps in its folder, which is never taken for evidence. */
export function ownPaths(folder: string): string[] {
  return [...Object.values(NAMES), `${NAMES.database}-wal`, `${NAMES.database}-shm`].map((name) =>
    join(realpathSync(folder), name),
  );
}
