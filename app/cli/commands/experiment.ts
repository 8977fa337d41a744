import { Command, Option } from 'commander';
import { DEPTHS } from '../../domain/training/recipes.ts';
import { ablation, type AblationRequest } from '../../services/training/experiments/ablation.ts';
import { occlusionImpact } from '../../services/training/experiments/occlusion-impact.ts';
import { randomMatching } from '../../services/training/experiments/random-matching.ts';
import { claimFindings, writeFindings, type Findings } from '../../services/training/experiments/report.ts';
import { perform, trainingWatcher, type Tools } from '../action.ts';
import { positiveInteger, seedOption } from '../options.ts';
import { table } from '../output.ts';

export const experiment = new Command('experiment').description("run one of the paper's experiments");

function add(
  name: string,
  description: string,
  run: (tools: Tools, request: AblationRequest) => Promise<Findings>,
): Command {
  return experiment
    .command(name)
    .description(description)
    .argument('<data-dir>', 'a folder with one subfolder a person, such as LFW; its test half is measured')
    .requiredOption('--output <dir>', 'where the table and plots go')
    .action((folder: string, options: Omit<AblationRequest, 'folder'>, command: Command) =>
      perform(command, async (tools) => {
        claimFindings(options.output, name);
        const findings = await run(tools, { ...options, folder });
        const files = await writeFindings(options.output, name, findings);
        return {
          json: { figures: findings.figures, files },
          lines: () => [...table(findings.header, findings.rows), '', ...files],
        };
      }),
    );
}

const mfr2Option = (): Option => new Option('--mfr2 <dir>', "MFR2's folder, to measure real masks too");

add(
  'random-matching',
  'Table 1: how alike strangers look, with and without sunglasses',
  ({ workbench, progress }, { folder }) => workbench.run(randomMatching, folder, progress),
);

add(
  'occlusion-impact',
  'Table 2: verification with clean spots and with pasted ones',
  ({ workbench, progress }, { folder, mfr2 }) => workbench.run(occlusionImpact, folder, mfr2, progress),
).addOption(mfr2Option());

add('ablation', 'Table 3: train and measure each pooling and tower variant', ({ workbench, bar }, request) =>
  workbench.run(ablation, request, trainingWatcher(bar)),
)
  .addOption(mfr2Option())
  .option('--steps <n>', 'the length of each training, in batches of 32 pairs', positiveInteger, 80)
  .addOption(new Option('--depth <part>', 'how much of each tower is trained').choices(DEPTHS).default('last-stage'))
  .addOption(seedOption());
