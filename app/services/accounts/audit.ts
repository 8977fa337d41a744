import type { Verification } from '../../domain/accounts/audit.ts';
import { LEAD_NOTICE } from '../../domain/shared/wording.ts';
import { claimSheet } from '../../formats/sheets/write.ts';
import type { StoreContext } from '../context.ts';
import { defineJob } from '../jobs/define.ts';
import { defineCall } from '../shared/call.ts';
import { ID, NAME } from '../shared/fields.ts';
import { outputPath } from '../shared/file-fields.ts';

const HEADER = ['Number', 'Time', 'Actor', 'Account', 'Action', 'Ids', 'Hash'];

/** How many entries the workspace's own log has, then each that a restore has put beside it. `log` counts those from 1. */
export const countAudit = defineCall('administer', {}, (context): number[] =>
  context.read((store) => [store.audit.log().count(), ...store.audit.others().map(({ entries }) => entries)]),
);

export function checkChain(context: StoreContext, head?: string): Verification {
  return context.read((store) => store.audit.verify(head));
}

/** `head` is from a report, and shows a log that was cut off or rewritten since. */
export const verifyAudit = defineCall('administer', { head: NAME.optional() }, (context, { head }) => {
  if (head !== undefined && !/^\d+:[\da-f]{64}$/.test(head))
    throw new Error('A head is a number, a colon and 64 hexadecimal digits.');
  return context.offThread(import.meta.url, checkChain, head);
});

function claimLog(path: string) {
  return claimSheet(path, 'an audit log that Likeness wrote', HEADER);
}

export async function writeLog(context: StoreContext, path: string, other?: number): Promise<void> {
  const sheet = await claimLog(path);
  context.write((_, __, log) => log('export-log', { other }));
  const rows = context.read((store) =>
    Array.from(store.audit.log(other).all(), ({ number, at, actor, name, action, ids, hash }) => [
      number,
      at,
      actor,
      name,
      action,
      ids,
      hash,
    ]),
  );
  await sheet.write([...rows, [LEAD_NOTICE]]);
}

export const exportAudit = defineJob(
  { kind: 'export' },
  'administer',
  { file: outputPath(async (path) => (await claimLog(path)).output), log: ID.optional() },
  (context, { file, log }) => context.offThread(import.meta.url, writeLog, file, log),
);
