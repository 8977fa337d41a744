import { Command } from 'commander';
import { LEAD_ONLY } from '../../domain/shared/wording.ts';
import { rangeText, scoreText } from '../../domain/statistics/wording.ts';
import { compare as compareFiles, type Comparison } from '../../services/search/compare.ts';
import { noteModelLimits, perform } from '../action.ts';
import { receiptLines, table } from '../output.ts';

function* lines({ model, rarestRate, pairs, receipts }: Comparison): Generator<string> {
  yield* [`Model ${model}. ${LEAD_ONLY}`, ''];
  yield* table(
    ['Score', 'False match rate', '', 'ID photo', 'Spot'],
    Iterator.from(pairs).map((pair) => [
      scoreText(pair.score),
      rangeText(pair, rarestRate),
      pair.unsuitable ? 'unsuitable' : pair.standsOut ? 'stands out' : '',
      pair.id,
      pair.spot,
    ]),
  );
  yield* ['', ...receiptLines(receipts)];
  for (const { file, faces } of receipts)
    if (faces > 1) yield `  ${file} shows ${faces} faces; its main face was used.`;
}

export const compare = new Command('compare')
  .description("score every ID photo against every spot, by each image's main face; stores no image")
  .argument('<id>', 'an ID photo, or a folder of them')
  .argument('<spot>', 'a still, or a folder of them')
  .action((id: string, spot: string, _: object, command: Command) =>
    perform(command, async ({ workbench, progress }) => {
      await workbench.run(noteModelLimits);
      const result = await workbench.run(compareFiles, id, spot, progress);
      return {
        json: {
          model: result.model,
          rarestRate: result.rarestRate,
          pairs: result.pairs,
          conditions: result.conditions,
          receipts: result.receipts,
        },
        lines: () => lines(result),
      };
    }),
  );
