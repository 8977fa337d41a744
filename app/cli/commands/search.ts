import { statSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Filter } from '../../domain/faces/condition.ts';
import type { TypedDetails } from '../../domain/shared/origin.ts';
import { handleOf, handleOfAll, noteModelLimits, perform } from '../action.ts';
import { detailsIn, withProvenance, withSpan } from '../options.ts';
import { withFilters, withTarget, type Where } from '../search-options.ts';
import { reportOf } from '../search-report.ts';

type Common = Filter & {
  case: string;
  top: number;
  subject?: string;
  samePerson?: true;
  face?: number | [number, number];
};

function oneFile(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InvalidArgumentError('It is a folder. Give one ID photo, or use "compare" for a folder of them.');
  }
  return path;
}

function faceChoice(text: string): number | [number, number] {
  const [, x, y] = /^(\d+), ?(\d+)$/.exec(text) ?? [];
  if (x) return [Number(x), Number(y)];
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a face’s number from 1, or a point in it, as in 320,240.');
}

function withPhoto(command: Command): Command {
  return command
    .hook('preAction', () => {
      const { subject, samePerson } = command.opts<Common>();
      if (samePerson && !subject) command.error('error: --same-person needs --subject');
    })
    .option('--face <n-or-x,y>', 'which of the photo’s faces: its number from the left, or a point in it', faceChoice)
    .option(
      '--subject <name>',
      'whose the ID photo is; it is searched together with photos of that name that look alike',
    )
    .option('--same-person', 'with --subject: it is of the one who already has that name, however it looks');
}

export const search = withFilters(withPhoto(withSpan(withProvenance(new Command('search')))))
  .description('import an ID photo and stills or videos into a case, and rank the faces in those')
  .argument('<id-photo>', 'a portrait of the person sought, or a scan of their document', oneFile)
  .argument('<still-or-folder...>', 'images, PDFs, videos and ZIP files; folders are read with their subfolders')
  .action((photo: string, stills: string[], options: Common & TypedDetails, command: Command) =>
    perform(command, async ({ calls }) => {
      await noteModelLimits(calls);
      const {
        case: caseName,
        top,
        subject,
        samePerson,
        face,
        exhibit,
        camera,
        clockOffset,
        clockShowed,
        trueTime,
        from,
        to,
        ...filter
      } = options;
      const request = {
        photo: handleOf(photo),
        stills: handleOfAll(stills),
        caseName,
        top,
        filter,
        subject,
        samePerson,
        face,
        details: detailsIn(options),
      };
      return reportOf(await calls.searchFiles(request));
    }),
  );

export const rank = withFilters(
  withPhoto(withTarget(new Command('rank'))).addOption(
    new Option('--still', 'the photo is a still: search the other footage for its face').conflicts([
      'roster',
      'subject',
    ]),
  ),
)
  .description(
    'rank a gallery or a standing roster: spots against an ID photo or a still, or ID photos against a still',
  )
  .argument('<photo>', 'the photo to search with; its main face is used, unless --face names another', oneFile)
  .option('--exhibit <reference>', 'list only the faces from this exhibit')
  .option('--camera <name>', 'list only the faces from this camera')
  .action((photo: string, options: Common & Where & { still?: true }, command: Command) =>
    perform(command, async ({ calls }) => {
      await noteModelLimits(calls);
      const { case: caseName, top, subject, samePerson, face, gallery, roster, where, still, ...filter } = options;
      const request = { photo: handleOf(photo), caseName, top, face, gallery, filter };
      return reportOf(
        still || roster !== undefined
          ? await calls.searchForSpot({ ...request, roster, narrowing: where })
          : await calls.searchGallery({ ...request, subject, samePerson }),
      );
    }),
  );
