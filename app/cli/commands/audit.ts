import { Command, Option } from 'commander';
import { ACTIONS, verificationText, type Action } from '../../domain/accounts/audit.ts';
import { stampText } from '../../domain/shared/times.ts';
import { handleOf, perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { done, table } from '../output.ts';

const backupOption = (): Option =>
  new Option('--backup <n>', 'the log of a restored backup instead, counted from the oldest').argParser(
    positiveInteger,
  );

interface ListOptions extends Partial<Record<'case' | 'person' | 'from' | 'to', string>> {
  last: number;
  backup?: number;
  act?: Action;
}

export const audit = new Command('audit').description('read and check the audit log');

audit
  .command('list')
  .description('show the latest entries')
  .option('--last <n>', 'how many', positiveInteger, 50)
  .option('--case <name>', 'only what was done in this case')
  .option('--person <name>', 'only what this account did')
  .addOption(new Option('--act <act>', 'only entries of this kind').choices(ACTIONS))
  .option('--from <day>', 'from this day in UTC, as in 2030-01-31')
  .option('--to <day>', 'up to and including this day')
  .addOption(backupOption())
  .action(({ last, backup, case: name, act, ...filter }: ListOptions, command: Command) =>
    perform(command, async ({ calls }) => {
      const ofCase = name === undefined ? undefined : (await calls.caseNamed({ name })).id;
      const request = { ...filter, ofCase, action: act, offset: 0, limit: last, log: backup };
      // A script gets the entries as they are stored, with no case's or subject's name.
      const [entries, read] = await Promise.all([calls.listAudit(request), calls.readAudit(request)]);
      const rows = read.map(({ number, at, action, sentence, seat }) => [
        String(number),
        stampText(at),
        action,
        seat ? `${sentence} From ${seat}` : sentence,
      ]);
      return {
        json: { entries: entries.toReversed() },
        lines: () => table(['Number', 'Time', 'Act', 'What happened'], rows.toReversed()),
      };
    }),
  );

audit
  .command('export')
  .description('write the whole log')
  .argument('<file>', 'ends in .csv or .xlsx')
  .addOption(backupOption())
  .action((file: string, { backup }: { backup?: number }, command: Command) =>
    perform(command, async ({ calls }) =>
      calls.exportAudit({ file: handleOf(file), log: backup }).then(() => done(`Wrote ${file}.`)),
    ),
  );

audit
  .command('verify')
  .description('check the chain of hashes, and name the first entry that was altered')
  .option('--head <head>', 'from a report: the log must still hold that entry')
  .action(({ head }: { head?: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      const verification = await calls.verifyAudit({ head });
      return { json: verification, lines: () => [verificationText(verification)], failed: verification.fault !== null };
    }),
  );
