import { Command, Option } from 'commander';
import { verificationText } from '../../domain/accounts/audit.ts';
import { handleOf, perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { done, table } from '../output.ts';

const backupOption = (): Option =>
  new Option('--backup <n>', 'the log of a restored backup instead, counted from the oldest').argParser(
    positiveInteger,
  );

export const audit = new Command('audit').description('read and check the audit log');

audit
  .command('list')
  .description('show the latest entries')
  .option('--last <n>', 'how many', positiveInteger, 50)
  .addOption(backupOption())
  .action(({ last, backup }: { last: number; backup?: number }, command: Command) =>
    perform(command, async ({ calls }) => {
      const entries = (await calls.listAudit({ offset: 0, limit: last, log: backup })).toReversed();
      const rows = entries.map(({ number, at, actor, name, action, ids }) => [
        String(number),
        at,
        name ?? actor,
        action,
        ids,
      ]);
      return { json: { entries }, lines: () => table(['Number', 'Time', 'Actor', 'Action', 'Ids'], rows) };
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
