import { Command, Option } from 'commander';
import type { Client, Input, Results } from '../../contract/calls.ts';
import { DEPTHS } from '../../domain/training/recipes.ts';
import { handleOf, perform } from '../action.ts';
import { positiveInteger, seedOption } from '../options.ts';
import { table } from '../output.ts';

export const experiment = new Command('experiment').description("run one of the paper's experiments");

function add<Own>(
  name: string,
  description: string,
  run: (calls: Client, places: Input<'randomMatching'>, options: Own) => Promise<Results['ablation']>,
): Command {
  return experiment
    .command(name)
    .description(description)
    .argument('<data-dir>', 'a folder with one subfolder a person, such as LFW; its test half is measured')
    .requiredOption('--output <dir>', 'where the table and plots go')
    .action((folder: string, options: Own & { output: string }, command: Command) =>
      perform(
        command,
        async ({ calls }) => {
          const { files, ...findings } = await run(
            calls,
            { folder: handleOf(folder), output: handleOf(options.output) },
            options,
          );
          return {
            json: { figures: findings.figures, files },
            lines: () => [...table(findings.header, findings.rows), '', ...files],
          };
        },
        { stopsGently: true },
      ),
    );
}

const mfr2Option = (): Option => new Option('--mfr2 <dir>', "MFR2's folder, to measure real masks too");

add('random-matching', 'Table 1: how alike strangers look, with and without sunglasses', (calls, places) =>
  calls.randomMatching(places),
);

add(
  'occlusion-impact',
  'Table 2: verification with clean spots and with pasted ones',
  (calls, places, { mfr2 }: { mfr2?: string }) => calls.occlusionImpact({ ...places, mfr2: handleOf(mfr2) }),
).addOption(mfr2Option());

add(
  'ablation',
  'Table 3: train and measure each pooling and tower variant',
  (calls, places, options: Input<'ablation'>) =>
    calls.ablation({ ...options, ...places, mfr2: handleOf(options.mfr2) }),
)
  .addOption(mfr2Option())
  .option('--steps <n>', 'the length of each training, in batches of 32 pairs', positiveInteger, 80)
  .addOption(new Option('--depth <part>', 'how much of each tower is trained').choices(DEPTHS).default('last-stage'))
  .addOption(seedOption());
