import type { NamedEntry, Verification } from '../domain/audit.ts';
import type { Page } from '../domain/records.ts';
import { LEAD_NOTICE } from '../domain/wording.ts';
import { writeSheet } from '../store/sheet-writing.ts';
import type { Context } from './workbench.ts';

export function countAudit(context: Context): number {
  context.permit('administer');
  return context.read((store) => store.audit.count());
}

export function listAudit(context: Context, page: Page): NamedEntry[] {
  context.permit('administer');
  return context.read((store) => store.audit.list(page));
}

/** @param head from a report, which shows a log that was cut off or rewritten since */
export function verifyAudit(context: Context, head?: string): Verification {
  context.permit('administer');
  if (head !== undefined && !/^\d+:[\da-f]{64}$/.test(head))
    throw new Error('A head is a number, a colon and 64 hexadecimal digits.');
  return context.read((store) => store.audit.verify(head));
}

export async function exportAudit(context: Context, path: string): Promise<void> {
  context.permit('administer');
  const rows = context.write((store, _, log) => {
    log('export-log');
    return Array.from(store.audit.all(), ({ number, at, actor, name, action, ids, hash }) => [
      number,
      at,
      actor,
      name,
      action,
      ids,
      hash,
    ]);
  });
  await writeSheet(path, [['Number', 'Time', 'Actor', 'Account', 'Action', 'Ids', 'Hash'], ...rows, [LEAD_NOTICE]]);
}
