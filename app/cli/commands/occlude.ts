import { Command } from 'commander';
import type { Input } from '../../contract/calls.ts';
import { count } from '../../domain/shared/wording.ts';
import { handleOf, perform } from '../action.ts';
import { coverOption, seedOption, templatesOption } from '../options.ts';
import { receiptLines } from '../output.ts';

export const occlude = new Command('occlude')
  .description("write copies of a folder's images with sunglasses and masks pasted on the faces")
  .argument('<folder>', 'the images, which are only read')
  .argument('<output>', 'where the copies go, under the same names')
  .addOption(coverOption())
  .addOption(templatesOption())
  .addOption(seedOption())
  .action(
    (
      folder: string,
      output: string,
      options: Pick<Input<'occludeFolder'>, 'cover' | 'seed' | 'templates'>,
      command: Command,
    ) =>
      perform(command, async ({ calls }) => {
        const receipts = await calls.occludeFolder({
          ...options,
          folder: handleOf(folder),
          output: handleOf(output),
          templates: handleOf(options.templates),
        });
        const written = count(receipts.filter(({ copy }) => copy).length, 'copy', 'copies');
        return { json: { receipts }, lines: () => [`Wrote ${written} to ${output}.`, ...receiptLines(receipts)] };
      }),
  );
