import { Command } from 'commander';
import { validationLines, validationTables } from '../../domain/models/validation-wording.ts';
import { LACKED_FONTS } from '../../domain/shared/wording.ts';
import { handleOf, noteModelLimits, perform } from '../action.ts';
import { note, table } from '../output.ts';

export const validate = new Command('validate')
  .description("measure misses and false leads on the unit's own labelled photos; later searches cite the result")
  .argument(
    '<data>',
    'a folder with one subfolder a person, or a sheet with the columns "person", "photo" and any to group by',
  )
  .option('--output <file>', 'the PDF to write; the JSON goes beside it', 'validation.pdf')
  .action((data: string, { output }: { output: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      await noteModelLimits(calls);
      const { validation, problems, written } = await calls.validate({
        source: handleOf(data),
        output: handleOf(output),
      });
      const { lackedFonts, ...files } = written!;
      if (lackedFonts) note(LACKED_FONTS);
      return {
        json: { ...validation, files, problems },
        lines: () => [
          ...problems,
          ...(problems.length > 0 ? [''] : []),
          ...validationLines(validation),
          ...validationTables(validation).flatMap(({ rows: [header, ...rows], note: remark }) => [
            '',
            ...table(header!, rows),
            remark,
          ]),
          '',
          `Wrote ${files.pdf} and ${files.json}.`,
        ],
      };
    }),
  );
