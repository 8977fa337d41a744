import { Command, Option } from 'commander';
import type { Client } from '../../contract/calls.ts';
import { isOverdue, type CaseDetails } from '../../domain/cases/records.ts';
import { rosterUsedText } from '../../domain/rosters/standing.ts';
import { outcomeText } from '../../domain/search/outcome-wording.ts';
import { stampText } from '../../domain/shared/times.ts';
import { joined, LACKED_FONTS } from '../../domain/shared/wording.ts';
import { handleOf, perform } from '../action.ts';
import { eraseOnceConfirmed } from '../erasing.ts';
import { yesOrNo } from '../options.ts';
import { done, note, table, type Report } from '../output.ts';
import { secret } from '../secrets.ts';

export const cases = new Command('case').description('keep, hand over and erase cases');

async function idOf(calls: Client, name: string): Promise<number> {
  return (await calls.caseNamed({ name })).id;
}

async function listing(calls: Client): Promise<Report> {
  const all = (await calls.listCases({})).map((each) => ({ ...each, overdue: isOverdue(each) }));
  const rows = all.map(({ name, reference, retainUntil, zone, overdue, legalHold }) => [
    name,
    reference,
    retainUntil ?? '',
    zone ?? '',
    [overdue && 'past retention', legalHold && 'legal hold'].filter(Boolean).join(', '),
  ]);
  return { json: { cases: all }, lines: () => table(['Name', 'Reference', 'Kept until', 'Zone', ''], rows) };
}

cases
  .command('list')
  .description('list your cases; an admin sees all, with those past retention marked')
  .action((_: object, command: Command) => perform(command, async ({ calls }) => listing(calls)));

function withDetails(name: string, description: string): Command {
  return cases
    .command(name)
    .description(description)
    .argument('<name>')
    .option('--reference <text>', 'its number in your records')
    .option('--purpose <text>', 'its purpose or legal basis')
    .option('--retain-until <date>', 'as in 2030-01-31')
    .option('--zone <zone>', 'in which its times are shown and compared, as in Europe/Berlin')
    .option('--authorised-by <who>', 'who authorised its searches')
    .option('--authorised-on <date>', 'as in 2030-01-31')
    .option('--authority <reference>', 'the reference of that authorisation');
}

withDetails('create', 'make a case').action((name: string, details: Partial<CaseDetails>, command: Command) =>
  perform(command, async ({ calls }) => {
    await calls.createCase({ name, ...details });
    return listing(calls);
  }),
);

withDetails('set', "change a case's details, members or legal hold")
  .option('--add-member <account>')
  .option('--remove-member <account>')
  .option('--legal-hold <yes|no>', 'blocks erasure', yesOrNo)
  .action(
    (
      name: string,
      options: Partial<CaseDetails> & { addMember?: string; removeMember?: string; legalHold?: boolean },
      command: Command,
    ) =>
      perform(command, async ({ calls }) => {
        const caseId = await idOf(calls, name);
        const { addMember, removeMember, legalHold, ...details } = options;
        if (Object.keys(details).length > 0) await calls.setCaseDetails({ caseId, ...details });
        if (legalHold !== undefined) await calls.setLegalHold({ caseId, held: legalHold });
        if (addMember) await calls.setMember({ caseId, name: addMember, member: true });
        if (removeMember) await calls.setMember({ caseId, name: removeMember, member: false });
        return listing(calls);
      }),
  );

cases
  .command('searches')
  .description('list the searches of a case, with the numbers that "export" takes')
  .argument('<name>')
  .action((name: string, _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const searches = await calls.listSearches({ caseId: await idOf(calls, name) });
      const rows = searches.map((each) => [
        String(each.id),
        stampText(each.createdAt),
        joined([
          each.subject,
          ...each.probes.map(({ file }) => file),
          each.onFootage && 'on footage',
          each.roster && rosterUsedText(each.roster),
          each.batchId !== null && `batch ${each.batchId}`,
        ]),
        outcomeText(each).headline,
      ]);
      return { json: { searches }, lines: () => table(['Number', 'Made', 'Searched with', 'Result'], rows) };
    }),
  );

cases
  .command('time')
  .description('give a time to a video or a still that states none')
  .argument('<name>')
  .argument('<file>', 'a copy of it, its SHA-256, or the path that it was first imported from')
  .argument('<time>', 'what its camera’s clock showed, as in "2030-01-31 14:05:09"; "" clears it')
  .option('--at <place>', 'the place in a video at which it showed that, as in 1:30 (default: the start)')
  .action((name: string, file: string, time: string, { at }: { at?: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      const caseId = await idOf(calls, name);
      const sha256 = await calls.fileNamed({ caseId, file: handleOf(file) });
      const start = await calls.typeTime({ caseId, sha256, time, position: at });
      return {
        json: { time: start },
        lines: () => [start ? `It now begins at ${start}, by its camera’s clock.` : 'It has no time any more.'],
      };
    }),
  );

cases
  .command('report')
  .description('write a PDF report of every search in a case')
  .argument('<name>')
  .argument('<file>')
  .option('--show-all-faces', 'do not pixelate the faces that are not candidates')
  .action((name: string, file: string, { showAllFaces }: { showAllFaces?: true }, command: Command) =>
    perform(command, async ({ calls }) => {
      if (await calls.writeReport({ caseId: await idOf(calls, name), file: handleOf(file), showAllFaces }))
        note(LACKED_FONTS);
      return done(`Wrote ${file}.`);
    }),
  );

cases
  .command('export')
  .description('write a case to one encrypted file, which "open" takes in elsewhere (env: LIKENESS_PASSPHRASE)')
  .argument('<name>')
  .argument('<file>')
  .action((name: string, path: string, _: object, command: Command) =>
    perform(command, async ({ calls }) => {
      await calls.exportCase({
        caseId: await idOf(calls, name),
        file: handleOf(path),
        passphrase: await secret(command, 'Passphrase', true),
      });
      return done(`Wrote ${path}.`);
    }),
  );

cases
  .command('erase')
  .description('erase a case, or one subject or file in it, and all that was derived from it')
  .argument('<name>')
  .addOption(
    new Option(
      '--file <path-or-sha256>',
      'only this file: a copy of it, or the path that it was first imported from, even if it was unreadable',
    ).conflicts('subject'),
  )
  .option('--subject <name>', "only this subject's ID photos, roster rows and searches")
  .option('--yes', 'do not ask')
  .action((name: string, options: { file?: string; subject?: string }, command: Command) =>
    perform(command, async ({ calls }) =>
      eraseOnceConfirmed(
        calls,
        command,
        await calls.targetNamed({
          caseId: await idOf(calls, name),
          file: handleOf(options.file),
          subject: options.subject,
        }),
      ),
    ),
  );
