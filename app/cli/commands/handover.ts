import { Command } from 'commander';
import type { Results } from '../../contract/calls.ts';
import { leftOutOfBackupLines, restoredLines, restorePlanLines } from '../../domain/handover/backups.ts';
import { count, listOf, runsText } from '../../domain/shared/wording.ts';
import { handleOf, perform } from '../action.ts';
import { positiveInteger } from '../options.ts';
import { done, note, table } from '../output.ts';
import { confirm, secret } from '../secrets.ts';

const PASSPHRASE = '(env: LIKENESS_PASSPHRASE)';

export const exports = new Command('export').description('hand over part of a search');

function ofSearch(name: string, description: string): Command {
  return exports
    .command(name)
    .description(description)
    .argument('<search>', 'its number, from "case searches"', positiveInteger)
    .argument('<file>');
}

ofSearch('list', 'write the ranked list as CSV or XLSX')
  .option('--top <n>', 'how many faces to list', positiveInteger)
  .action((search: number, file: string, { top }: { top?: number }, command: Command) =>
    perform(command, async ({ calls }) =>
      calls.exportList({ searchId: search, file: handleOf(file), top }).then(() => done(`Wrote ${file}.`)),
    ),
  );

for (const [name, description, method] of [
  ['package', 'write the leads that wait for a second review, among other faces and with no scores', 'exportPackage'],
  ['review', 'write your judgements of a review package, to send back', 'exportReview'],
] as const) {
  ofSearch(name, `${description} ${PASSPHRASE}`).action((search: number, path: string, _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      await calls[method]({
        searchId: search,
        file: handleOf(path),
        passphrase: await secret(command, 'Passphrase', true),
      });
      return done(`Wrote ${path}.`);
    }),
  );
}

export const open = new Command('open')
  .description(`take in an exported case, a review package or a returned review ${PASSPHRASE}`)
  .argument('<file>')
  .option('--with-erased', 'for an admin: also bring back what was erased here since the file was made')
  .action((path: string, opening: { withErased?: true }, command: Command) =>
    perform(command, async ({ calls }) =>
      done(
        await calls.openArchive({ file: handleOf(path), passphrase: await secret(command, 'Passphrase'), ...opening }),
      ),
    ),
  );

function uncheckedLines({ search, absentRanks, neverListed }: Results['replay'][number]): string[] {
  const parts = listOf([
    absentRanks.length > 0 && `${absentRanks.length > 1 ? 'ranks' : 'rank'} ${runsText(absentRanks)}`,
    neverListed > 0 && `${count(neverListed, 'more photo')} that it compared`,
  ]);
  return parts
    ? [
        `Search ${search}, NOT CHECKED: ${parts}. A case keeps only those entries of a standing roster that its report lists.`,
      ]
    : [];
}

export const replay = new Command('replay')
  .description(`work out an exported case's scores again, and compare them ${PASSPHRASE}`)
  .argument('<file>')
  .action((path: string, _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const searches = await calls.replay({ file: handleOf(path), passphrase: await secret(command, 'Passphrase') });
      const rows = searches.map((each) => [
        String(each.search),
        each.model,
        String(each.faces),
        each.largestDifference?.toFixed(6) ?? '',
        each.reason ? `NOT CHECKED. ${each.reason}` : each.reproduced ? 'reproduced' : 'DIFFERS',
      ]);
      return {
        json: { searches },
        lines: () => [
          ...table(['Search', 'Model', 'Faces', 'Largest difference', ''], rows),
          ...searches.flatMap(uncheckedLines),
        ],
        failed: searches.some(({ reproduced }) => !reproduced),
      };
    }),
  );

export const backup = new Command('backup')
  .description(`write the whole workspace to one encrypted file ${PASSPHRASE}`)
  .argument('<file>')
  .action((path: string, _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const leftOut = await calls.backUp({
        file: handleOf(path),
        passphrase: await secret(command, 'Passphrase', true),
      });
      const lines = [`Wrote ${path}.`, ...leftOutOfBackupLines(leftOut)];
      return { json: { message: lines.join(' '), leftOut }, lines: () => lines };
    }),
  );

export const restore = new Command('restore')
  .description(`put a backup's cases, pairs and models in the place of the workspace's ${PASSPHRASE}`)
  .argument('<file>')
  .option('--yes', 'do not ask')
  .action((path: string, { yes }: { yes?: true }, command: Command) =>
    perform(command, async ({ calls }) => {
      const sealed = { file: handleOf(path), passphrase: await secret(command, 'Passphrase') };
      const plan = await calls.planRestore(sealed);
      restorePlanLines(plan).forEach(note);
      if (!yes) await confirm(command, 'This cannot be undone. Restore?', '--yes', 'restored');
      const restored = await calls.restore({ ...sealed, agreed: yes ? undefined : plan });
      const lines = restoredLines(restored);
      return { json: { message: lines.join(' '), ...restored }, lines: () => lines };
    }),
  );
