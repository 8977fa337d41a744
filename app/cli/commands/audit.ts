import { Command } from 'commander';
import { verificationText } from '../../domain/wording.ts';
import { exportAudit, listAudit, verifyAudit } from '../../services/audit.ts';
import { perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { done, table } from '../output.ts';

export const audit = new Command('audit').description('read and check the audit log');

audit
  .command('list')
  .description('show the latest entries')
  .option('--last <n>', 'how many', positiveInteger, 50)
  .action(({ last }: { last: number }, command: Command) =>
    perform(command, async ({ workbench }) => {
      const entries = workbench.run(listAudit, { offset: 0, limit: last }).toReversed();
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
  .action((file: string, _: object, command: Command) =>
    perform(command, ({ workbench }) => workbench.run(exportAudit, file).then(() => done(`Wrote ${file}.`))),
  );

audit
  .command('verify')
  .description('check the chain of hashes, and name the first entry that was altered')
  .option('--head <head>', 'from a report: the log must still hold that entry')
  .action(({ head }: { head?: string }, command: Command) =>
    perform(command, async ({ workbench }) => {
      const verification = workbench.run(verifyAudit, head);
      return { json: verification, lines: () => [verificationText(verification)], failed: verification.fault !== null };
    }),
  );
