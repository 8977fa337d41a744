import { unpack } from '../../formats/archive/read.ts';
import { defineJob } from '../jobs/define.ts';
import { FLAG, SEALED } from '../shared/fields.ts';
import { importCase } from './import-case.ts';
import { importPackage, importReview } from './packages.ts';

const IMPORTERS = { case: importCase, 'review package': importPackage, review: importReview };

/** Takes in an exported case, a review package or a returned review, and says what came of it. */
export const openArchive = defineJob(
  { kind: 'opening' },
  'look',
  { ...SEALED, withErased: FLAG },
  (context, { file: path, passphrase, ...opening }, job): Promise<string> => {
    if (opening.withErased) context.permit('administer');
    return context.withStaging(async (folder) => {
      const archive = await unpack({ path, passphrase }, folder);
      job.signal.throwIfAborted();
      if (archive.kind === 'backup') throw new Error('That is a backup of a whole workspace. An admin can restore it.');
      return IMPORTERS[archive.kind](context, archive, opening);
    });
  },
);
