import { existsSync, globSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { Sealing } from '../../domain/access.ts';
import { withArchive, writeArchive, type Entry } from '../../store/archive/file.ts';

import { retrainedModelsIn } from '../../store/workspace.ts';
import { requireQuiet } from '../erasure.ts';
import type { Context } from '../workbench.ts';
import { keepOriginals } from './case-files.ts';

const DATABASE = 'likeness.sqlite';

/** The whole workspace as it is at one moment, while work goes on. */
export async function backUp(context: Context, sealing: Sealing): Promise<void> {
  context.permit('administer');
  context.write((_, __, log) => log('backup'));
  await context.withSnapshot(async (path, originals) => {
    const models = retrainedModelsIn(context.settings.workspace);
    const entries: Entry[] = [
      { name: DATABASE, path },
      ...originals.map((sha256) => ({ name: `originals/${sha256}`, path: context.originals.path(sha256) })),
      ...globSync('*/*.{onnx,json}', { cwd: models })
        .filter((name) => statSync(join(models, name)).isFile())
        .map((name) => ({ name: `models/${name.replaceAll(sep, '/')}`, path: join(models, name) })),
    ];
    await writeArchive(sealing, 'backup', entries);
  });
}

/** Puts a backup in the place of all that the workspace holds. Everybody is signed out. */
export async function restore(context: Context, sealing: Sealing): Promise<void> {
  context.permit('administer');
  await withArchive(sealing, context.scratchName(), async (archive) => {
    if (archive.kind !== 'backup') throw new Error(`${sealing.path} is a ${archive.kind}, not a backup.`);
    const entriesBefore = context.read((store) => {
      requireQuiet(store);
      if (store.cases.list().some(({ legalHold }) => legalHold))
        throw new Error('A case here is under a legal hold. Restore into a new workspace instead.');
      return store.audit.count();
    });
    await keepOriginals(context, archive);
    await context.replaceWith(join(archive.folder, DATABASE));
    const models = retrainedModelsIn(context.settings.workspace);
    await rm(models, { recursive: true, force: true });
    if (existsSync(join(archive.folder, 'models'))) await rename(join(archive.folder, 'models'), models);
    context.write((store, _, log) => {
      store.accounts.endSession('', Infinity);
      store.erasure.dropUnheld();
      store.galleries.renewEpochs();
      // The log is the backup's, in which the actor's number may be somebody else's.
      log('restore', { entriesBefore, accountBefore: context.actor.id }, { ...context.actor, id: null });
    });
  });
  context.codes.forget();
  context.sweep();
  context.models.refresh();
}
