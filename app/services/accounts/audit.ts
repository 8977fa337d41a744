import type { NamedEntry, Verification } from '../../domain/accounts/audit.ts';
import type { Page } from '../../domain/shared/records.ts';
import { LEAD_NOTICE } from '../../domain/shared/wording.ts';
import { claimSheet } from '../../formats/sheets/write.ts';
import type { Context } from '../workbench.ts';

const HEADER = ['Number', 'Time', 'Actor', 'Account', 'Action', 'Ids', 'Hash'];

/** How many entries the workspace's own log has, then each that a restore has put beside it. `log` counts those from 1. */
export function countAudit(context: Context): number[] {
  context.permit('administer');
  return context.read((store) => [store.audit.log().count(), ...store.audit.others().map(({ entries }) => entries)]);
}

export function listAudit(context: Context, page: Page, log?: number): NamedEntry[] {
  context.permit('administer');
  return context.read((store) => store.audit.log(log).list(page));
}

/** @param head from a report, which shows a log that was cut off or rewritten since */
export function verifyAudit(context: Context, head?: string): Verification {
  context.permit('administer');
  if (head !== undefined && !/^\d+:[\da-f]{64}$/.test(head))
    throw new Error('A head is a number, a colon and 64 hexadecimal digits.');
  return context.read((store) => store.audit.verify(head));
}

export async function exportAudit(context: Context, path: string, other?: number): Promise<void> {
  context.permit('administer');
  const sheet = await claimSheet(path, 'an audit log that Likeness wrote', HEADER);
  const rows = context.write((store, _, log) => {
    log('export-log', { other });
    return Array.from(store.audit.log(other).all(), ({ number, at, actor, name, action, ids, hash }) => [
      number,
      at,
      actor,
      name,
      action,
      ids,
      hash,
    ]);
  });
  await sheet.write([...rows, [LEAD_NOTICE]]);
}
