// The options that several kinds of search share.
import { Command, Option } from 'commander';
import { checkRanges, COVERINGS, type Filter } from '../domain/faces/condition.ts';
import type { Narrowing } from '../domain/rosters/standing.ts';
import { messageOf } from '../domain/shared/errors.ts';
import { machineZone, timeIn } from '../domain/shared/times.ts';
import { caseOption, checkedBy, positiveInteger, whereOption, wholeNumber } from './options.ts';

export function withFilters(command: Command): Command {
  const time = checkedBy(timeIn);
  return command
    .hook('preAction', () => {
      try {
        checkRanges(command.opts<Filter>(), machineZone());
      } catch (error) {
        command.error(`error: ${messageOf(error)}`);
      }
    })
    .addOption(caseOption())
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

export interface Where {
  gallery?: string;
  roster?: string;
  where?: Narrowing;
}

/** For a search that may be of a gallery, or of a standing roster. */
export function withTarget(command: Command): Command {
  return command
    .hook('preAction', () => {
      const { roster, where } = command.opts<Where>();
      if (where && roster === undefined) command.error('error: --where needs --roster');
    })
    .option('--gallery <name>', "default: the case's first of stills")
    .addOption(new Option('--roster <name>', 'rank this standing roster instead').conflicts(['gallery', 'subject']))
    .addOption(whereOption());
}
