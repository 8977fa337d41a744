import { resolve } from 'node:path';
import { Command } from 'commander';
import { validationLines, validationTables } from '../../domain/models/validation-wording.ts';
import { LACKED_FONTS } from '../../domain/shared/wording.ts';
import { claimValidationFiles } from '../../services/models/export-validation.ts';
import { runValidation } from '../../services/models/validate.ts';
import { noteModelLimits, perform } from '../action.ts';
import { note, table } from '../output.ts';

export const validate = new Command('validate')
  .description("measure misses and false leads on the unit's own labelled photos; later searches cite the result")
  .argument(
    '<data>',
    'a folder with one subfolder a person, or a sheet with the columns "person", "photo" and any to group by',
  )
  .option('--output <file>', 'the PDF to write; the JSON goes beside it', 'validation.pdf')
  .action((data: string, { output }: { output: string }, command: Command) =>
    perform(command, async ({ workbench, progress }) => {
      const write = await workbench.run(claimValidationFiles, resolve(output));
      await workbench.run(noteModelLimits);
      const { validation, problems } = await workbench.run(runValidation, data, progress);
      const { lackedFonts, ...files } = await write(validation.id);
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
