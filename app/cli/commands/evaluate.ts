import { Command, Option } from 'commander';
import { count } from '../../domain/wording.ts';
import { evaluate as evaluateModel, PROTOCOL_NAMES, type Protocol } from '../../services/evaluate.ts';
import { perform } from '../action.ts';
import { table } from '../output.ts';

function percent(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

export const evaluate = new Command('evaluate')
  .description('measure the model on a public protocol')
  .argument('<data-dir>', "the data set's folder")
  .addOption(new Option('--protocol <name>', 'which pairs to score').choices(PROTOCOL_NAMES).makeOptionMandatory())
  .action((folder: string, { protocol }: { protocol: Protocol }, command: Command) =>
    perform(command, async ({ workbench, progress }) => {
      const result = await workbench.run(evaluateModel, protocol, folder, progress);
      const rows = [
        ['Accuracy', `${percent(result.accuracy)} ± ${percent(result.standardError)} (standard error over the folds)`],
        ...Object.entries(result.tarAtFar).map(([far, tar]) => [`TAR at FAR ${100 * Number(far)}%`, percent(tar)]),
        ['No face found', count(result.receipts.length, 'image')],
      ];
      return {
        json: result,
        lines: () => table([`Model ${result.model}`, `${protocol}, ${count(result.pairs, 'pair')}`], rows),
      };
    }),
  );
