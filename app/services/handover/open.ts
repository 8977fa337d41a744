import type { Sealing } from '../../domain/accounts/access.ts';
import { unpack } from '../../formats/archive/read.ts';
import type { Context } from '../workbench.ts';
import { importCase, type Opening } from './import-case.ts';
import { importPackage, importReview } from './packages.ts';

const IMPORTERS = { case: importCase, 'review package': importPackage, review: importReview };

/** Takes in an exported case, a review package or a returned review, and says what came of it. */
export function openArchive(context: Context, sealing: Sealing, opening: Opening = {}): Promise<string> {
  context.permit('look');
  if (opening.withErased) context.permit('administer');
  return context.withStaging(async (folder) => {
    const archive = await unpack(sealing, folder);
    if (archive.kind === 'backup') throw new Error('That is a backup of a whole workspace. An admin can restore it.');
    return IMPORTERS[archive.kind](context, archive, opening);
  });
}
