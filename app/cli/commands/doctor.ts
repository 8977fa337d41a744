import { Command } from 'commander';
import { diagnosisRows } from '../../domain/models/wording.ts';
import { diagnose } from '../../services/models/doctor.ts';
import { perform } from '../action.ts';
import { table } from '../output.ts';

export const doctor = new Command('doctor')
  .description('report the back ends, GPU and models on this machine')
  .action((_: object, command: Command) =>
    perform(command, async ({ workbench }) => {
      const diagnosis = await workbench.run(diagnose);
      return { json: diagnosis, lines: () => table(['Part', 'State'], diagnosisRows(diagnosis)) };
    }),
  );
