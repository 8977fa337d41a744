import { Command } from 'commander';
import { utcToday } from '../../domain/review/usage.ts';
import { dayIn } from '../../domain/shared/times.ts';
import { handleOf, perform } from '../action.ts';
import { checkedBy } from '../options.ts';
import { table } from '../output.ts';

export const usage = new Command('usage')
  .description('count the searches, leads and review outcomes of a period, with no names')
  .requiredOption(
    '--from <day>',
    'as in 2030-01-01',
    checkedBy((day) => dayIn(day, 'A day')),
  )
  .option(
    '--to <day>',
    'this day included (default: today)',
    checkedBy((day) => dayIn(day, 'A day')),
  )
  .option('--output <file>', 'also write it as CSV or XLSX')
  .action(({ from, to = utcToday(), output }: { from: string; to?: string; output?: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      if (output) await calls.exportUsage({ from, to, file: handleOf(output) });
      const { counts } = await calls.reportUsage({ from, to });
      return {
        json: { from, to, counts: Object.fromEntries(counts.map(({ measure, amount }) => [measure, amount])) },
        lines: () =>
          table(
            [`From ${from} to ${to} (UTC)`, ''],
            counts.map(({ label, amount }) => [label, amount.toLocaleString('en')]),
          ),
      };
    }),
  );
