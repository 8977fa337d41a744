import { statSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Results } from '../../contract/calls.ts';
import { handlingText, placeText, timeText } from '../../domain/cases/wording.ts';
import { COVERINGS, reported, type Filter } from '../../domain/faces/condition.ts';
import { conditionText } from '../../domain/faces/wording.ts';
import { leftOutText } from '../../domain/imports/wording.ts';
import { outcomeText } from '../../domain/search/outcome-wording.ts';
import { fullName, type TypedDetails } from '../../domain/shared/origin.ts';
import { timeIn } from '../../domain/shared/times.ts';
import { joined } from '../../domain/shared/wording.ts';
import { chanceHitsText, rangeText, scoreText } from '../../domain/statistics/wording.ts';
import { handleOf, handleOfAll, noteModelLimits, perform } from '../action.ts';
import {
  caseOption,
  checkedBy,
  detailsIn,
  positiveInteger,
  wholeNumber,
  withProvenance,
  withSpan,
} from '../options.ts';
import { note, receiptLines, table, type Report } from '../output.ts';

type FileSearch = Results['searchFiles'];
type Common = Filter & { case: string; top: number; subject?: string; samePerson?: true };

function oneFile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InvalidArgumentError('It is a folder. Give one ID photo, or use "compare" for a folder of them.');
  }
  return path;
}

function* lines({ search, candidates, receipts }: FileSearch): Generator<string> {
  const { headline, detail } = outcomeText(search);
  yield* [`${headline} (model ${search.model}).`, `${detail} ${leftOutText(search.leftOut)}`.trim()];
  for (const probe of search.probes) yield `Searched with ${joined([probe.file, probe.subject, handlingText(probe)])}`;
  yield '';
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
      joined([
        fullName(candidate),
        candidate.subject,
        placeText(candidate),
        timeText(candidate),
        candidate.byHand && `${candidate.byHand} by hand`,
        candidate.corrections && 'corrected for searching',
      ]),
    ]),
  );
  yield* ['', ...receiptLines(receipts)];
}

function reportOf(result: FileSearch): Report {
  const { search, probe, candidates, receipts } = result;
  const { file, faces } = receipts[0]!;
  if (faces > 1) {
    const where = joined([probe.box.join(','), placeText(probe)]);
    const which = probe.undecided ? 'its main face' : 'the one that stands for it';
    note(
      `The ${search.role === 'spot' ? 'ID photo' : 'still'} shows ${faces} faces. The search used ${which}, at ${where}.`,
    );
  }
  if (result.apart) {
    note(
      `Somebody else in this case is called ${search.subject}, and the photos were not shown to be of one person, so they were kept apart. If they are, give --same-person.`,
    );
  }
  const searchedWith = search.probes.map((each) => ({
    file: each.file,
    page: each.page ?? undefined,
    box: each.box,
    byHand: each.marking?.kind,
  }));
  const { model, rarestRate, standingOut, unsuitable, rule, missRates, missRanges, validation, leftOut } = search;
  const { condition } = search.probe;
  const id = {
    file,
    page: probe.page ?? undefined,
    box: probe.box,
    condition: condition && reported(condition),
    corrections: search.probe.repairs,
  };
  const summary = {
    model,
    search: search.id,
    id,
    searchedWith,
    faces: search.faces,
    rarestRate,
    standingOut,
    unsuitable,
    rule,
    missRates,
    missRanges,
    validation,
    leftOut,
  };
  return { json: { ...summary, candidates, receipts }, lines: () => lines(result) };
}

function withFilters(command: Command): Command {
  const time = checkedBy(timeIn);
  return command
    .hook('preAction', () => {
      const { subject, samePerson } = command.opts<Common>();
      if (samePerson && !subject) command.error('error: --same-person needs --subject');
    })
    .addOption(caseOption())
    .option(
      '--subject <name>',
      'whose the ID photo is; it is searched together with photos of that name that look alike',
    )
    .option('--same-person', 'with --subject: it is of the one who already has that name, however it looks')
    .option('--top <n>', 'how many candidates to list', positiveInteger, 100)
    .optionsGroup('Filters, which change no rank and no rate:')
    .addOption(new Option('--covering <what>', 'list only the faces with this covering').choices(COVERINGS))
    .option('--min-eye-distance <px>', 'list only the faces whose eyes are at least so far apart', positiveInteger)
    .option('--sharp', 'leave out blurred faces')
    .option('--frontal', 'leave out turned faces')
    .option('--suitable', 'leave out the faces that are too poor to compare')
    .option('--standing-out', 'list only the candidates that stand out')
    .option('--recorded-from <time>', 'as in "2030-01-31 14:05", in the zone of the case', time)
    .option('--recorded-to <time>', 'this day, minute or second included', time)
    .option('--corrected-from <time>', 'by the time with its clock offset', time)
    .option('--corrected-to <time>', 'this day, minute or second included', time)
    .option('--frame-from <n>', 'list only the tracks in view from this frame', wholeNumber)
    .option('--frame-to <n>', 'this frame included', wholeNumber);
}

export const search = withFilters(withSpan(withProvenance(new Command('search'))))
  .description('import an ID photo and stills or videos into a case, and rank the faces in those')
  .argument('<id-photo>', 'a portrait of the person sought, or a scan of their document', oneFile)
  .argument('<still-or-folder...>', 'images, PDFs, videos and ZIP files; folders are read with their subfolders')
  .action((photo: string, stills: string[], options: Common & TypedDetails, command: Command) =>
    perform(command, async ({ calls }) => {
      await noteModelLimits(calls);
      const { case: caseName, top, subject, samePerson, exhibit, camera, clockOffset, from, to, ...filter } = options;
      const request = {
        photo: handleOf(photo),
        stills: handleOfAll(stills),
        caseName,
        top,
        filter,
        subject,
        samePerson,
        details: detailsIn(options),
      };
      return reportOf(await calls.searchFiles(request));
    }),
  );

export const rank = withFilters(new Command('rank').option('--gallery <name>', "default: the case's first of stills"))
  .description('rank all that a gallery holds: its spots against an ID photo, or its ID photos against a still')
  .argument('<photo>', 'the photo to search with; its largest face is used', oneFile)
  .option('--exhibit <reference>', 'list only the faces from this exhibit')
  .option('--camera <name>', 'list only the faces from this camera')
  .action((photo: string, options: Common & { gallery?: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      await noteModelLimits(calls);
      const { case: caseName, top, subject, samePerson, gallery, ...filter } = options;
      return reportOf(
        await calls.searchGallery({ photo: handleOf(photo), caseName, top, subject, samePerson, gallery, filter }),
      );
    }),
  );
