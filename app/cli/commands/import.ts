import { Command, Option } from 'commander';
import { importText } from '../../domain/cases/wording.ts';
import type { Role } from '../../domain/faces/faces.ts';
import type { Import } from '../../domain/imports/imports.ts';
import { tallyText } from '../../domain/imports/wording.ts';
import { unlessCancelled } from '../../domain/shared/errors.ts';
import type { TypedDetails } from '../../domain/shared/origin.ts';
import { stampText } from '../../domain/shared/times.ts';
import { handleOf, handleOfAll, perform, type Tools } from '../action.ts';
import { caseOption, detailsIn, positiveInteger, withProvenance, withSpan } from '../options.ts';
import { done, note, receiptLines, table, type Report } from '../output.ts';
import { updateFromSheet, type SheetOptions } from '../standing-sheet.ts';

type Target = TypedDetails & { case: string; gallery?: string };

async function receiptsOf({ calls }: Tools, id: number): Promise<Report & { json: Pick<Import, 'state'> }> {
  const { state, counts, undone, problem } = await calls.getImport({ importId: id });
  if (problem) note(problem);
  const receipts = (await calls.listAllReceipts({ importId: id })).map(({ detectionId, image, ...receipt }) => receipt);
  const json = { import: id, state, counts, undone, receipts };
  return {
    json,
    lines: () => [`Import ${id}.`, ...receiptLines(receipts)],
  };
}

/** After a run. One that was cancelled has not done what was asked, so a script must not go on as if it had. */
async function outcomeOf(tools: Tools, importId: number): Promise<Report> {
  const report = await receiptsOf(tools, importId);
  return { ...report, failed: report.json.state === 'stopped' };
}

async function galleryOf({ calls }: Tools, target: Target, role: Role): Promise<number> {
  return (await calls.openOrCreateGallery({ caseName: target.case, role, name: target.gallery })).id;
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
      const galleryId = await galleryOf(tools, options, options.as);
      return outcomeOf(
        tools,
        await tools.calls.importFiles({ galleryId, files: handleOfAll(paths), details: detailsIn(options) }),
      );
    }),
  );

export const roster = withProvenance(new Command('roster'))
  .description(
    'build a gallery of ID photos, or update a standing roster, from a CSV or XLSX sheet of names, references and photos',
  )
  .argument('<sheet>')
  .addOption(caseOption())
  .addOption(galleryOption())
  .option('--same-person', 'rows that share only a name are one person, even if their photos do not look alike')
  .addOption(
    new Option(
      '--standing <name>',
      'make this standing roster equal to the sheet, instead of importing into a case',
    ).conflicts(['case', 'gallery', 'samePerson', 'exhibit', 'camera', 'clockOffset', 'clockShowed', 'trueTime']),
  )
  .option('--yes', 'with --standing: accept removals without asking')
  .option('--remove-many <n>', 'with --standing: confirm that so many go, where that is over a tenth', positiveInteger)
  .option('--dry-run', 'with --standing: only show what would change')
  .action(
    (sheet: string, options: Target & SheetOptions & { samePerson?: true; standing?: string }, command: Command) =>
      perform(command, async (tools) => {
        if (options.standing !== undefined)
          return updateFromSheet(tools.calls, command, options.standing, sheet, options);
        if (options.dryRun || options.removeMany) command.error('error: --dry-run and --remove-many need --standing');
        const request = { file: handleOf(sheet), details: detailsIn(options), samePerson: options.samePerson };
        return outcomeOf(
          tools,
          await tools.calls.importRoster({ galleryId: await galleryOf(tools, options, 'id'), ...request }),
        );
      }),
  );

export const imports = new Command('imports').description(
  'list, cancel, resume, retry and undo imports, and read their receipts',
);

imports
  .command('list')
  .description("list a case's imports, with the numbers that the other commands take")
  .addOption(caseOption())
  .action((options: { case: string }, command: Command) =>
    perform(command, async ({ calls }) => {
      const all = await calls.listImports({ caseId: (await calls.caseNamed({ name: options.case })).id });
      const rows = all.map((job) => [
        String(job.id),
        stampText(job.createdAt),
        job.state,
        tallyText(job),
        importText(job),
      ]);
      return { json: { imports: all }, lines: () => table(['Number', 'Made', 'State', 'Files', 'Origin'], rows) };
    }),
  );

function onImport(
  name: string,
  description: string,
  work: (tools: Tools, id: number, typed: TypedDetails) => Promise<Report>,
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
for (const [name, method, description] of [
  ['resume', 'runImport', 'go on with an import that was stopped'],
  ['retry', 'retryImport', 'read the unreadable and refused files again, and bring back an undone import'],
  ['undo', 'undoImport', "take an import's faces back out of their gallery; its files stay in the case"],
] as const) {
  onImport(name, description, async (tools, importId) => {
    await tools.calls[method]({ importId }).catch(unlessCancelled);
    return outcomeOf(tools, importId);
  });
}
onImport('cancel', 'stop an import, wherever it runs; what it has finished stays', async ({ calls }, importId) => {
  const { state } = await calls.getImport({ importId });
  await calls.cancelImport({ importId });
  return done(
    state === 'running'
      ? `Import ${importId} stops at its next file. "likeness imports resume ${importId}" goes on.`
      : `Import ${importId} is not running.`,
  );
});
withProvenance(
  onImport('set', "change an import's exhibit, camera or clock offset", async ({ calls }, id, typed) => {
    await calls.setProvenance({ importId: id, provenance: typed });
    const job = await calls.getImport({ importId: id });
    return { json: job, lines: () => [importText(job)] };
  }),
);
