import { Command, Option } from 'commander';
import type { Input } from '../../contract/calls.ts';
import { PROTOCOL_NAMES } from '../../contract/in-process.ts';
import { TEST_CONDITIONS } from '../../domain/faces/occlusion.ts';
import { count } from '../../domain/shared/wording.ts';
import { handleOf, perform } from '../action.ts';
import { metricRows } from '../figures.ts';
import { table } from '../output.ts';

export const evaluate = new Command('evaluate')
  .description('measure the model on a protocol')
  .argument('<data-dir>', "the data set's folder")
  .addOption(new Option('--protocol <name>', 'which pairs to score').choices(PROTOCOL_NAMES).makeOptionMandatory())
  .addOption(new Option('--condition <name>', 'what is pasted on the spots').choices(TEST_CONDITIONS).default('clean'))
  .option('--before-detection', 'paste on the image and detect again, instead of pasting on the aligned crop')
  .option('--unseen-style', 'paste bandanas and visors, which no training sees, instead of masks and sunglasses')
  .action((folder: string, options: Omit<Input<'evaluate'>, 'folder'>, command: Command) =>
    perform(command, async ({ calls }) => {
      const { protocol, condition, beforeDetection = false, unseenStyle = false } = options;
      const result = await calls.evaluate({ ...options, folder: handleOf(folder) });
      const heading = `Model ${result.model} on ${protocol}, ${condition}: ${count(result.pairs, 'pair')}, no face found in ${count(result.receipts.length, 'image')}.`;
      const overlap = `The model was trained on photos of ${count(result.trainedOn, 'person', 'people')} in this protocol, which flatters its figures.`;
      return {
        json: { ...result, condition, beforeDetection, unseenStyle },
        lines: () => [
          heading,
          ...(result.trainedOn > 0 ? [overlap] : []),
          '',
          ...table(['Measure', 'Result', '95% interval'], metricRows(result)),
        ],
      };
    }),
  );
