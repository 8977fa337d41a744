// Makes a standing roster equal to a sheet: shows the changes, asks where somebody would be removed, and saves a version.
import { Command } from 'commander';
import type { Client } from '../contract/calls.ts';
import {
  changeCountsText,
  greatLossText,
  isGreatLoss,
  lossOf,
  savedVersionText,
  type RosterDraft,
} from '../domain/rosters/changes.ts';
import { sameName } from '../domain/shared/names.ts';
import { count } from '../domain/shared/wording.ts';
import { handleOf } from './action.ts';
import { note, receiptLines, type Report } from './output.ts';
import { ask, confirm } from './secrets.ts';

export interface SheetOptions {
  yes?: true;
  removeMany?: number;
  dryRun?: true;
}

function* changeLines(draft: RosterDraft): Generator<string> {
  // A first sheet adds everybody, which nobody wants to read.
  if (draft.before > 0) for (const entry of draft.added) yield `  added    ${entry}`;
  for (const { entry, how } of draft.changed) yield `  changed  ${entry}: ${how}`;
  for (const entry of draft.removed) yield `  removed  ${entry}`;
  if (draft.receipts.length > 0) yield* receiptLines(draft.receipts);
}

/** @returns the number that the user has confirmed, where the loss is great */
async function confirmed(
  command: Command,
  draft: RosterDraft,
  { yes, removeMany }: SheetOptions,
): Promise<number | undefined> {
  const loss = lossOf(draft);
  const isGreat = isGreatLoss(draft);
  if (isGreat ? removeMany === loss : loss === 0 || yes) return removeMany;
  for (const line of changeLines(draft)) note(line);
  if (!isGreat)
    return confirm(
      command,
      `Take ${count(loss, 'entry', 'entries')} out of the roster for good?`,
      '--yes',
      'changed',
    ).then(() => undefined);
  if (removeMany !== undefined || !process.stdin.isTTY)
    throw new Error(`Nothing was changed. ${greatLossText(draft)} If it is, give --remove-many ${loss}.`);
  note(greatLossText(draft));
  if ((await ask(command, `Type ${loss} to go on: `, '--remove-many')) === String(loss)) return loss;
  throw new Error('Nothing was changed.');
}

export async function updateFromSheet(
  calls: Client,
  command: Command,
  rosterName: string,
  sheet: string,
  options: SheetOptions,
): Promise<Report> {
  const isNew = !(await calls.listRosters({})).some(({ name }) => sameName(name, rosterName));
  const { rosterId, ...draft } = await calls.draftRoster({ rosterName, file: handleOf(sheet) });
  const { added, changed, removed, receipts } = draft;
  const json = { roster: rosterName, added, changed, removed, receipts };
  if (options.dryRun) {
    await (isNew && draft.before === 0 ? calls.eraseRoster({ rosterId }) : calls.discardRosterDraft({ rosterId }));
    const made = isNew ? `made the new roster “${rosterName}”, and ` : '';
    return {
      json,
      lines: () => [
        `Nothing was changed. This sheet would have ${made}${changeCountsText(draft)}.`,
        ...changeLines(draft),
      ],
    };
  }
  const loss = await confirmed(command, draft, options).catch(async (error: unknown) => {
    await calls.discardRosterDraft({ rosterId });
    throw error;
  });
  const saved = await calls.acceptRosterDraft({ rosterId, draftOf: draft.createdAt, loss });
  const { latest } = await calls.rosterNamed({ name: rosterName });
  return {
    json: { ...json, version: latest?.version ?? 0, entries: latest?.entries ?? 0, staying: saved.staying },
    lines: () => [savedVersionText(saved), ...changeLines(draft)],
  };
}
