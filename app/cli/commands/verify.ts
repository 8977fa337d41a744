import { Command } from 'commander';
import { originalsCheckLines } from '../../domain/cases/wording.ts';
import { perform } from '../action.ts';

export const verify = new Command('verify')
  .description('hash the stored originals again, and name any that have changed or are missing')
  .action((_: object, command: Command) =>
    perform(command, async ({ calls }) => {
      const check = await calls.verifyOriginals({});
      return { json: check, lines: () => originalsCheckLines(check), failed: check.faults.length > 0 };
    }),
  );
