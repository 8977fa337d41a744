import type { Command } from 'commander';
import type { Client } from '../contract/calls.ts';
import { erasedText, erasurePlanText, type ErasureTarget } from '../domain/erasure/erasure.ts';
import { note, type Report } from './output.ts';
import { confirm } from './secrets.ts';

/** Says what would go and asks, unless the command has `--yes`. */
export async function eraseOnceConfirmed(calls: Client, command: Command, target: ErasureTarget): Promise<Report> {
  if (!command.opts<{ yes?: true }>().yes) {
    note(erasurePlanText(await calls.planErasure({ target })));
    await confirm(command, 'This cannot be undone. Erase?', '--yes', 'erased');
  }
  const erased = await calls.erase({ target });
  return { json: erased, lines: () => [erasedText(erased)] };
}
