import type { Sealing } from '../../domain/access.ts';
import { withArchive } from '../../store/archive/file.ts';
import type { Context } from '../workbench.ts';
import { importCase } from './case-files.ts';
import { importPackage, importReview } from './packages.ts';

const IMPORTERS = { case: importCase, 'review package': importPackage, review: importReview };

/** Takes in an exported case, a review package or a returned review, and says what came of it. */
export function openArchive(context: Context, sealing: Sealing): Promise<string> {
  context.permit('look');
  return withArchive(sealing, context.scratchName(), (archive) => {
    if (archive.kind === 'backup') throw new Error('That is a backup of a whole workspace. An admin can restore it.');
    return IMPORTERS[archive.kind](context, archive);
  });
}
