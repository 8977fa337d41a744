import { Command, Option } from 'commander';
import { importText } from '../../domain/cases/wording.ts';
import { tallyText } from '../../domain/imports/wording.ts';
import type { TypedDetails } from '../../domain/shared/origin.ts';
import { EVERYTHING } from '../../domain/shared/records.ts';
import { caseNamed, openOrCreateCase } from '../../services/cases/cases.ts';
import { galleryFor } from '../../services/cases/galleries.ts';
import * as jobs from '../../services/imports/jobs.ts';
import { runImport } from '../../services/imports/run.ts';
import { undoImport } from '../../services/imports/undo.ts';
import { perform, type Tools } from '../action.ts';
import { caseOption, positiveInteger, withProvenance, withSpan } from '../options.ts';
import { receiptLines, table, type Report } from '../output.ts';

type Target = TypedDetails & { case: string; gallery?: string };

function receiptsOf({ workbench: { run } }: Tools, id: number): Report {
  const { state, counts, undone } = run(jobs.getImport, id);
  const receipts = run(jobs.listReceipts, id, EVERYTHING).map(({ detectionId, image, ...receipt }) => receipt);
  return {
    json: { import: id, state, counts, undone, receipts },
    lines: () => [`Import ${id}.`, ...receiptLines(receipts)],
  };
}

async function ran(tools: Tools, id: number, samePerson?: boolean): Promise<Report> {
  await tools.workbench.run(runImport, id, tools.progress, { samePerson });
  return receiptsOf(tools, id);
}

const galleryOption = (): Option => new Option('--gallery <name>', 'the gallery to import into, created if need be');

export const importing = withSpan(withProvenance(new Command('import')))
  .description('bring images, PDFs, videos, folders and ZIP files into a case')
  .argument('<file-or-folder...>')
  .addOption(caseOption())
  .addOption(galleryOption())
  .addOption(new Option('--as <role>', 'ID photos, or stills and videos').choices(['id', 'spot']).default('spot'))
  .action((paths: string[], options: Target & { as: 'id' | 'spot' }, command: Command) =>
    perform(command, async (tools) => {
      const { run } = tools.workbench;
      const gallery = run(galleryFor, run(openOrCreateCase, options.case).id, options.as, options.gallery);
      return ran(tools, await run(jobs.createImport, gallery.id, { paths }, options));
    }),
  );

export const roster = withProvenance(new Command('roster'))
  .description('build a gallery of ID photos from a CSV or XLSX sheet of names, references and photo files')
  .argument('<sheet>')
  .addOption(caseOption())
  .addOption(galleryOption())
  .option('--same-person', 'rows that share only a name are one person, even if their photos do not look alike')
  .action((sheet: string, options: Target & { samePerson?: true }, command: Command) =>
    perform(command, async (tools) => {
      const { run } = tools.workbench;
      const gallery = run(galleryFor, run(openOrCreateCase, options.case).id, 'id', options.gallery);
      return ran(tools, await run(jobs.createRosterImport, gallery.id, sheet, options), options.samePerson);
    }),
  );

export const imports = new Command('imports').description(
  'list, resume, retry and undo imports, and read their receipts',
);

imports
  .command('list')
  .description("list a case's imports, with the numbers that the other commands take")
  .addOption(caseOption())
  .action((options: { case: string }, command: Command) =>
    perform(command, async ({ workbench: { run } }) => {
      const all = run(jobs.listImports, run(caseNamed, options.case).id);
      const rows = all.map((job) => [String(job.id), job.createdAt, job.state, tallyText(job), importText(job)]);
      return { json: { imports: all }, lines: () => table(['Number', 'Made', 'State', 'Files', 'Origin'], rows) };
    }),
  );

function onImport(
  name: string,
  description: string,
  work: (tools: Tools, id: number, typed: TypedDetails) => Report | Promise<Report>,
): Command {
  return imports
    .command(name)
    .description(description)
    .argument('<number>', 'from "imports list"', positiveInteger)
    .action((id: number, typed: TypedDetails, command: Command) =>
      perform(command, async (tools) => work(tools, id, typed)),
    );
}

onImport('receipts', 'show what became of each file', receiptsOf);
onImport('resume', 'go on with an import that was stopped', (tools, id) => ran(tools, id));
onImport('retry', 'read the unreadable and refused files again, and bring back an undone import', (tools, id) => {
  tools.workbench.run(jobs.retryImport, id);
  return ran(tools, id);
});
onImport('undo', "take an import's faces back out of their gallery; its files stay in the case", (tools, id) => {
  tools.workbench.run(undoImport, id);
  return receiptsOf(tools, id);
});
withProvenance(
  onImport('set', "change an import's exhibit, camera or clock offset", ({ workbench: { run } }, id, typed) => {
    run(jobs.setProvenance, id, typed);
    const job = run(jobs.getImport, id);
    return { json: job, lines: () => [importText(job)] };
  }),
);
