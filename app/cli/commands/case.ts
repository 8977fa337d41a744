import { Command, Option } from 'commander';
import { isOverdue, type CaseDetails } from '../../domain/cases/records.ts';
import { outcomeText } from '../../domain/search/outcome-wording.ts';
import { joined, LACKED_FONTS } from '../../domain/shared/wording.ts';
import {
  caseNamed,
  createCase,
  listCases,
  setCaseDetails,
  setLegalHold,
  setMember,
} from '../../services/cases/cases.ts';
import { targetNamed } from '../../services/erasure/targets.ts';
import { exportCase } from '../../services/handover/export-case.ts';
import { writeReport } from '../../services/handover/report.ts';
import { listSearches } from '../../services/search/results.ts';
import type { Run } from '../../services/workbench.ts';
import { perform } from '../action.ts';
import { eraseOnceConfirmed } from '../erasing.ts';
import { yesOrNo } from '../options.ts';
import { done, note, table, type Report } from '../output.ts';
import { secret } from '../secrets.ts';

export const cases = new Command('case').description('keep, hand over and erase cases');

function listing(run: Run): Report {
  const all = run(listCases).map((each) => ({ ...each, overdue: isOverdue(each) }));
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
  .action((_: object, command: Command) => perform(command, async ({ workbench }) => listing(workbench.run)));

function withDetails(name: string, description: string): Command {
  return cases
    .command(name)
    .description(description)
    .argument('<name>')
    .option('--reference <text>', 'its number in your records')
    .option('--purpose <text>', 'its purpose or legal basis')
    .option('--retain-until <date>', 'as in 2030-01-31')
    .option('--zone <zone>', 'in which its times are shown and compared, as in Europe/Berlin');
}

withDetails('create', 'make a case').action((name: string, details: Partial<CaseDetails>, command: Command) =>
  perform(command, async ({ workbench: { run } }) => {
    run(createCase, name, details);
    return listing(run);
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
      perform(command, async ({ workbench: { run } }) => {
        const { id } = run(caseNamed, name);
        const { addMember, removeMember, legalHold, ...details } = options;
        if (Object.keys(details).length > 0) run(setCaseDetails, id, details);
        if (legalHold !== undefined) run(setLegalHold, id, legalHold);
        if (addMember) run(setMember, id, addMember, true);
        if (removeMember) run(setMember, id, removeMember, false);
        return listing(run);
      }),
  );

cases
  .command('searches')
  .description('list the searches of a case, with the numbers that "export" takes')
  .argument('<name>')
  .action((name: string, _: object, command: Command) =>
    perform(command, async ({ workbench: { run } }) => {
      const searches = run(listSearches, run(caseNamed, name).id);
      const rows = searches.map((each) => [
        String(each.id),
        each.createdAt,
        joined([each.subject, ...each.probes.map(({ file }) => file)]),
        outcomeText(each).headline,
      ]);
      return { json: { searches }, lines: () => table(['Number', 'Made', 'Searched with', 'Result'], rows) };
    }),
  );

cases
  .command('report')
  .description('write a PDF report of every search in a case')
  .argument('<name>')
  .argument('<file>')
  .option('--show-all-faces', 'do not pixelate the faces that are not candidates')
  .action((name: string, file: string, { showAllFaces }: { showAllFaces?: true }, command: Command) =>
    perform(command, async ({ workbench: { run } }) => {
      if (await run(writeReport, run(caseNamed, name).id, file, showAllFaces)) note(LACKED_FONTS);
      return done(`Wrote ${file}.`);
    }),
  );

cases
  .command('export')
  .description('write a case to one encrypted file, which "open" takes in elsewhere (env: LIKENESS_PASSPHRASE)')
  .argument('<name>')
  .argument('<file>')
  .action((name: string, path: string, _: object, command: Command) =>
    perform(command, async ({ workbench: { run } }) => {
      await run(exportCase, run(caseNamed, name).id, { path, passphrase: await secret(command, 'Passphrase', true) });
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
    perform(command, async ({ workbench: { run } }) =>
      eraseOnceConfirmed(run, command, await run(targetNamed, run(caseNamed, name).id, options)),
    ),
  );
