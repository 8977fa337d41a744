import { statSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { COVERINGS, type Filter } from '../../domain/condition.ts';
import { chanceHitsText, conditionText, count, outcomeText, rangeText, scoreText } from '../../domain/wording.ts';
import { searchFiles, type FileSearch } from '../../services/searches/search-files.ts';
import { noteModelLimits, perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { note, receiptLines, table } from '../output.ts';

function oneFile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InvalidArgumentError('It is a folder. Give one ID photo, or use "compare" for a folder of them.');
  }
  return path;
}

function* lines({ search, candidates, receipts }: FileSearch): Generator<string> {
  const { headline, detail } = outcomeText(search);
  const leftOut = search.filesLeftOut > 0 ? ` ${count(search.filesLeftOut, 'file')} gave no face to compare.` : '';
  yield* [`${headline} (model ${search.model}).`, detail + leftOut, ''];
  yield* table(
    ['Rank', 'Score', 'False match rate', 'Chance hits', '', 'Condition', 'Box', 'File'],
    candidates.map((candidate) => [
      String(candidate.rank),
      scoreText(candidate.score),
      rangeText(candidate, search.rarestRate),
      chanceHitsText(candidate),
      candidate.standsOut ? 'stands out' : candidate.unsuitable ? 'unsuitable' : '',
      conditionText(candidate.condition),
      candidate.box.join(','),
      candidate.file,
    ]),
  );
  yield* ['', ...receiptLines(receipts)];
}

export const search = new Command('search')
  .description('import an ID photo and stills into a case, and rank the faces in those stills')
  .argument('<id-photo>', 'a portrait of the person sought', oneFile)
  .argument('<still-or-folder...>', 'images to search; folders are read with their subfolders')
  .option('--case <name>', 'the case to import into, created if need be', 'Unfiled')
  .option('--subject <name>', "whose the ID photo is; all of a subject's photos in the case are searched together")
  .option('--top <n>', 'how many candidates to list', positiveInteger, 100)
  .optionsGroup('Filters, which change no rank and no rate:')
  .addOption(new Option('--covering <what>', 'list only the faces with this covering').choices(COVERINGS))
  .option('--min-eye-distance <px>', 'list only the faces whose eyes are at least so far apart', positiveInteger)
  .option('--sharp', 'leave out blurred faces')
  .option('--frontal', 'leave out turned faces')
  .option('--suitable', 'leave out the faces that are too poor to compare')
  .option('--standing-out', 'list only the candidates that stand out')
  .action(
    (
      idPhoto: string,
      stills: string[],
      { case: caseName, top, subject, ...filter }: Filter & { case: string; top: number; subject?: string },
      command: Command,
    ) =>
      perform(command, async ({ workbench, bar, progress }) => {
        await workbench.run(noteModelLimits);
        const result = await workbench.run(searchFiles, { idPhoto, stills, caseName, top, filter, subject }, progress);
        const { search: made, idFace, candidates, receipts } = result;
        const { file, faces } = receipts[0]!;
        bar.stop();
        if (faces > 1) {
          const which = idFace.undecided ? 'its main face' : 'the one picked in the window';
          note(`The ID photo shows ${faces} faces. The search used ${which}, at ${idFace.box.join(',')}.`);
        }
        const json = {
          model: made.model,
          search: made.id,
          id: { file, box: idFace.box, condition: made.probe.condition },
          faces: made.faces,
          standingOut: made.standingOut,
          unsuitable: made.unsuitable,
          missRates: made.missRates,
        };
        return { json: { ...json, candidates, receipts }, lines: () => lines(result) };
      }),
  );
