import { Command } from 'commander';
import { resolveSettings, saveDiagnostics, type Options } from '../../contract/machine.ts';
import { diagnosisRows } from '../../domain/models/wording.ts';
import { perform, type Tools } from '../action.ts';
import { done, printReport, table, type Report } from '../output.ts';

async function report({ calls }: Tools): Promise<Report> {
  const diagnosis = await calls.diagnose({});
  return { json: diagnosis, lines: () => table(['Part', 'State'], diagnosisRows(diagnosis)) };
}

export const doctor = new Command('doctor')
  .description('report the back ends, GPU and models on this machine')
  .option('--save-diagnostics <file>', 'instead, write the diagnostic log, which holds no name, path or picture')
  .action(async ({ saveDiagnostics: file }: { saveDiagnostics?: string }, command: Command) => {
    if (file === undefined) return perform(command, report);
    // This opens no workspace, since that may be what fails.
    const options = command.optsWithGlobals<Options & { json?: true }>();
    await saveDiagnostics(resolveSettings(options), file);
    await printReport(done(`Wrote ${file}.`), options.json === true);
  });
