import { Command } from 'commander';
import type { Results } from '../../contract/calls.ts';
import { LEAD_ONLY } from '../../domain/shared/wording.ts';
import { rangeText, scoreText } from '../../domain/statistics/wording.ts';
import { handleOf, noteModelLimits, perform } from '../action.ts';
import { receiptLines, table } from '../output.ts';

function* lines({ model, rarestRate, pairs, receipts }: Results['compare']): Generator<string> {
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
    perform(command, async ({ calls }) => {
      await noteModelLimits(calls);
      const result = await calls.compare({ ids: handleOf(id), spots: handleOf(spot) });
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
