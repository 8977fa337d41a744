import { Command, Option } from 'commander';
import type { Input, Results } from '../../contract/calls.ts';
import { count } from '../../domain/shared/wording.ts';
import { percentText } from '../../domain/statistics/wording.ts';
import { DEPTHS, POOLINGS, SHARINGS, TRANSFER_PRESETS } from '../../domain/training/recipes.ts';
import { handleOf, perform } from '../action.ts';
import { metricRows } from '../figures.ts';
import {
  coverOption,
  excludeOption,
  positiveInteger,
  positiveNumber,
  seedOption,
  templatesOption,
} from '../options.ts';
import { note, table, type Report } from '../output.ts';

/** The options of a call, as they are typed: with paths, and with the changes to the preset among the rest. */
type Typed<M extends 'train' | 'pretrain' | 'adapt'> = Input<M> & Input<'train'>['changes'];

/** What the three trainings' options have in common, as their calls take it. */
function common<Options extends Typed<'adapt'>>(
  folder: string,
  { epochs, steps, batch, rate, pooling, towers, depth, ...rest }: Options,
) {
  return {
    ...rest,
    folder: handleOf(folder),
    exclude: handleOf(rest.exclude),
    changes: { epochs, steps, batch, rate, pooling, towers, depth },
  };
}

const OUTPUT = 'where the model goes; a stopped training goes on from the checkpoint there';

function trainingCommand(name: string, output = new Option('--output <dir>', OUTPUT).makeOptionMandatory()): Command {
  return new Command(name)
    .argument('<data-dir>', 'a folder with one subfolder a person; its training half is used')
    .addOption(output)
    .option('--everyone', 'train on the test half too, for a folder that you never evaluate on')
    .addOption(excludeOption())
    .addOption(
      new Option('--epochs <n>', "instead of the preset's length").argParser(positiveInteger).conflicts('steps'),
    )
    .option('--steps <n>', "instead of the preset's length", positiveInteger)
    .option('--batch <n>', "instead of the preset's", positiveInteger)
    .option('--rate <rate>', "the first learning rate, instead of the preset's", positiveNumber)
    .addOption(seedOption());
}

function report(runs: Results['train']): Report {
  const accuracy = runs.reduce((sum, { kept }) => sum + kept.accuracy, 0) / runs.length;
  const lines = runs.flatMap(({ folder, leftOut, losses, kept }) => [
    `Step ${kept.step} of ${losses.length} is in ${folder}. Use it with --model.`,
    ...(leftOut > 0 ? [`${count(leftOut, 'photo')} gave no face, or no pair, to train on.`] : []),
    ...table(['On people held out', 'Result', '95% interval'], metricRows(kept)),
    '',
  ]);
  return {
    json: { accuracy, runs },
    lines: () => (runs.length > 1 ? [...lines, `Mean accuracy of the folds: ${percentText(accuracy)}`] : lines),
  };
}

export const train = trainingCommand('train')
  .description('train the published model further with the triplet loss, on pairs whose spots get occluders pasted on')
  .addOption(new Option('--preset <name>', 'the schedule').choices(Object.keys(TRANSFER_PRESETS)).default('gentle'))
  .addOption(new Option('--pooling <kind>', '(default: gwp-c)').choices(POOLINGS))
  .addOption(new Option('--towers <kind>', '(default: pseudo-siamese)').choices(SHARINGS))
  .addOption(new Option('--depth <part>', 'how much of each tower is trained (default: all)').choices(DEPTHS))
  .option('--cross-validate', 'train once for each of five folds of people, instead of for the first')
  .addOption(coverOption())
  .addOption(templatesOption())
  .action((folder: string, options: Typed<'train'>, command: Command) =>
    perform(
      command,
      async ({ calls }) => {
        const paths = { output: handleOf(options.output), templates: handleOf(options.templates) };
        return report(await calls.train({ ...common(folder, options), ...paths }));
      },
      { stopsGently: true },
    ),
  );

export const pretrain = trainingCommand('pretrain')
  .description("train a MobileFaceNet from random weights with ArcFace, by the paper's schedule")
  .option('--aligned', 'the images are aligned face crops already, as in MS1M')
  .option('--width <share>', "scales the network's channels", positiveNumber, 1)
  .option(
    '--validate-every <steps>',
    'how often to validate; the most accurate checkpoint is kept',
    positiveInteger,
    2000,
  )
  .action((folder: string, options: Typed<'pretrain'>, command: Command) =>
    perform(
      command,
      async ({ calls }) =>
        report([await calls.pretrain({ ...common(folder, options), output: handleOf(options.output) })]),
      { stopsGently: true },
    ),
  );

export const adapt = trainingCommand(
  'adapt',
  new Option('--output <dir>', 'write the adapter here instead of installing it'),
)
  .description('make an adapter: teach the spot tower to see past masks, sunglasses and low resolution')
  .option('--from <dir>', 'go on from the adapter in this folder; give it the same --seed')
  .action((folder: string, options: Typed<'adapt'>, command: Command) =>
    perform(
      command,
      async ({ calls }) => {
        const result = await calls.adapt({
          ...common(folder, options),
          output: handleOf(options.output),
          from: handleOf(options.from),
        });
        const rows = result.figures.map(({ condition, before, after }) => [
          condition,
          ...[before, after].map(({ tarAtFar }) => percentText(tarAtFar['0.001']!)),
        ]);
        const header = ['Held out, TAR at FAR 0.1%', 'Before', 'After'];
        if (result.setAside) note('It is worse than the model as it was, so it is not installed. Train it for longer.');
        else if (!options.output)
          note(`Compare the figures, then choose it for this workspace with "likeness models use ${result.model}".`);
        return {
          json: result,
          failed: result.setAside,
          lines: () => [`${result.model} is in ${result.folder}.`, '', ...table(header, rows)],
        };
      },
      { stopsGently: true },
    ),
  );
