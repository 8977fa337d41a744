import type { Command } from 'commander';
import { erasedText, erasurePlanText, type ErasureTarget } from '../domain/erasure/erasure.ts';
import { erase, planErasure } from '../services/erasure/erase.ts';
import type { Run } from '../services/workbench.ts';
import { note, type Report } from './output.ts';
import { confirm } from './secrets.ts';

/** Says what would go and asks, unless the command has `--yes`. */
export async function eraseOnceConfirmed(run: Run, command: Command, target: ErasureTarget): Promise<Report> {
  if (!command.opts<{ yes?: true }>().yes) {
    note(erasurePlanText(run(planErasure, target)));
    await confirm(command, 'This cannot be undone. Erase?', '--yes', 'erased');
  }
  const erased = run(erase, target);
  return { json: erased, lines: () => [erasedText(erased)] };
}
