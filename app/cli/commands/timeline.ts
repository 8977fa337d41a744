import { Command } from 'commander';
import { placeText, timeSourceText, whereabouts } from '../../domain/cases/wording.ts';
import { standingText } from '../../domain/review/judgements.ts';
import { timelineText } from '../../domain/search/timeline.ts';
import { baseName } from '../../domain/shared/origin.ts';
import { joined } from '../../domain/shared/wording.ts';
import { perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { table } from '../output.ts';

export const timeline = new Command('timeline')
  .description('show where and when the subject of a search may have been, from all their searches')
  .argument('<search>', 'its number, from "case searches"', positiveInteger)
  .action((searchId: number, _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const shown = await calls.getTimeline({ searchId });
      const { subject, zone, more } = shown;
      const sightings = shown.sightings.map(({ face, searchId: search, seconds, ...rest }) => ({
        ...rest,
        search,
        box: face.box,
        ...whereabouts(face),
      }));
      const rows = shown.sightings.map(({ time, lane, face, standing }) => [
        time ?? 'not known',
        lane,
        standing ? standingText(standing) : 'NOT REVIEWED',
        joined([baseName(face.file), placeText(face)]),
        timeSourceText(face),
      ]);
      return {
        json: { subject, zone, more, sightings },
        lines: () => [
          `${subject}: ${timelineText(shown)}`,
          '',
          ...table(['Time', 'Camera', 'Review', 'File', 'Where the time is from'], rows),
        ],
      };
    }),
  );
