import { Command } from 'commander';
import { count } from '../../domain/shared/wording.ts';
import { handleOf, perform } from '../action.ts';
import { excludeOption } from '../options.ts';

export const calibrate = new Command('calibrate')
  .description("measure the model's false match rates, which later searches then use")
  .argument('<data-dir>', 'a folder with one subfolder a person, such as LFW; its training half is used')
  .addOption(excludeOption())
  .option('--output <file>', 'write the calibration here instead of putting it to use')
  .action((folder: string, options: { exclude?: string; output?: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      const { model, file, calibration } = await calls.calibrateModel({
        folder: handleOf(folder),
        exclude: handleOf(options.exclude),
        output: handleOf(options.output),
      });
      const { people, pairs } = calibration.data;
      const line = `Calibrated ${model} on ${count(pairs, 'pair')} of ${count(people, 'person', 'people')}: ${file}`;
      return { json: { model, file, ...calibration.data }, lines: () => [line] };
    }),
  );
