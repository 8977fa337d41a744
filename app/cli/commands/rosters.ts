import { Command } from 'commander';
import type { Client } from '../../contract/calls.ts';
import {
  changeCountsText,
  erasedRosterText,
  savedVersionText,
  type SavedVersion,
} from '../../domain/rosters/changes.ts';
import {
  entryLabel,
  fieldsText,
  ROSTER_RIGHTS,
  type Narrowing,
  type RosterRight,
} from '../../domain/rosters/standing.ts';
import { stampText } from '../../domain/shared/times.ts';
import { count } from '../../domain/shared/wording.ts';
import { everyPage, handleOfAll, perform } from '../action.ts';
import { columnValues, positiveInteger, yesOrNo } from '../options.ts';
import { printable, table, type Report } from '../output.ts';
import { confirm } from '../secrets.ts';

export const rosters = new Command('rosters').description(
  'keep the standing rosters, which "roster --standing" fills and "rank --roster" searches',
);

async function listing(calls: Client): Promise<Report> {
  const all = await calls.listRosters({});
  const rows = all.map(({ name, latest, rights }) => [
    name,
    String(latest?.version ?? ''),
    String(latest?.entries ?? 0),
    latest ? stampText(latest.createdAt) : '',
    rights.join(', '),
  ]);
  return { json: { rosters: all }, lines: () => table(['Name', 'Version', 'Entries', 'Changed', 'You may'], rows) };
}

function reportOfVersion(saved: SavedVersion): Report {
  return { json: saved, lines: () => [savedVersionText(saved)] };
}

function onRoster(name: string, description: string): Command {
  return rosters.command(name).description(description).argument('<roster>');
}

function withRoster(command: Command, work: (calls: Client, rosterId: number) => Promise<Report>): Promise<void> {
  return perform(command, async ({ calls }) => work(calls, (await calls.rosterNamed({ name: command.args[0]! })).id));
}

rosters
  .command('list')
  .description('list those that you keep or may search')
  .action((_: object, command: Command) => perform(command, async ({ calls }) => listing(calls)));

onRoster('create', 'make an empty one, for its keeper to fill').action((name: string, _: object, command: Command) =>
  perform(command, async ({ calls }) => (await calls.createRoster({ name }), listing(calls))),
);

onRoster('allow', 'show who keeps it and who may search it, or change that for an account')
  .argument('[account]')
  .option('--keep <yes|no>', 'may change its entries', yesOrNo)
  .option('--search <yes|no>', 'may search it from their cases', yesOrNo)
  .action((_: string, name: string | undefined, options: Partial<Record<RosterRight, boolean>>, command: Command) =>
    withRoster(command, async (calls, rosterId) => {
      if ((name === undefined) !== (Object.keys(options).length === 0))
        command.error('error: an account and --keep or --search go together');
      for (const right of ROSTER_RIGHTS.toReversed())
        if (name !== undefined && options[right] !== undefined)
          await calls.setRosterRight({ rosterId, name, right, given: options[right] });
      const accounts = (await calls.listRosterRights({ rosterId }))
        .filter(({ rights }) => rights.length > 0)
        .map((each) => ({ name: each.name, rights: each.rights }));
      return {
        json: { accounts },
        lines: () =>
          table(
            ['Account', 'May'],
            accounts.map((each) => [each.name, each.rights.join(', ')]),
          ),
      };
    }),
  );

onRoster('versions', 'list its versions').action((_: string, __: object, command: Command) =>
  withRoster(command, async (calls, rosterId) => {
    const versions = await calls.listRosterVersions({ rosterId });
    const rows = versions.map((each) => [
      String(each.version),
      stampText(each.createdAt),
      each.createdBy,
      String(each.entries),
      changeCountsText(each),
    ]);
    return { json: { versions }, lines: () => table(['Version', 'Made', 'By', 'Entries', 'Changes'], rows) };
  }),
);

onRoster('find', 'list its entries by name or reference')
  .argument('[text]', 'words that the name or the reference holds')
  .option('--top <n>', 'how many to list', positiveInteger, 100)
  .action((_: string, typed: string | undefined, { top }: { top: number }, command: Command) =>
    withRoster(command, async (calls, rosterId) => {
      const wanted = { rosterId, text: typed ?? '' };
      const all = await calls.countEntries(wanted);
      const listed = await everyPage(Math.min(top, all), (page) => calls.findEntries({ ...wanted, ...page }));
      const entries = listed.slice(0, top).map(({ name, reference, fields, photos }) => ({
        name,
        reference,
        fields,
        photos: photos.map(({ file }) => file),
      }));
      const rows = entries.map((each) => [
        each.reference ?? '',
        each.name,
        String(each.photos.length),
        fieldsText(each.fields),
      ]);
      return {
        json: { all, entries },
        lines: () => [
          `${entries.length.toLocaleString('en')} of ${count(all, 'entry', 'entries')}.`,
          ...table(['Reference', 'Name', 'Photos', ''], rows),
        ],
      };
    }),
  );

type Edit = { name?: string; reference?: string; field?: Narrowing; photo?: string[] };

function editing(command: Command): Command {
  return command
    .option('--name <name>')
    .option('--reference <reference>')
    .option('--field <column=value>', "the unit's own data; an empty value clears it", columnValues)
    .option('--photo <file...>', "in place of the entry's photos");
}

function put(
  calls: Client,
  rosterId: number,
  { name, reference, field = {}, photo }: Edit,
  entryId?: number,
): Promise<Report> {
  const fields = Object.fromEntries(Object.entries(field).map(([heading, values]) => [heading, values.at(-1)!]));
  return calls
    .putEntry({ rosterId, entryId, name, reference, fields, photos: photo && handleOfAll(photo) })
    .then(reportOfVersion);
}

editing(onRoster('add', 'add one entry')).action((_: string, edit: Edit, command: Command) =>
  withRoster(command, (calls, rosterId) => put(calls, rosterId, edit)),
);

editing(onRoster('set', 'change one entry').argument('<reference>', 'or its name, if it has none')).action(
  (_: string, text: string, edit: Edit, command: Command) =>
    withRoster(command, async (calls, rosterId) =>
      put(calls, rosterId, edit, (await calls.entryNamed({ rosterId, text })).id),
    ),
);

onRoster('remove', 'remove one entry for good')
  .argument('<reference>', 'or its name, if it has none')
  .option('--yes', 'do not ask')
  .action((_: string, text: string, { yes }: { yes?: true }, command: Command) =>
    withRoster(command, async (calls, rosterId) => {
      const entry = await calls.entryNamed({ rosterId, text });
      if (!yes) await confirm(command, printable(`Remove ${entryLabel(entry)} for good?`), '--yes', 'removed');
      return reportOfVersion(await calls.removeEntry({ rosterId, entryId: entry.id }));
    }),
  );

onRoster('erase', 'erase a roster with all its entries')
  .option('--yes', 'do not ask')
  .action((name: string, { yes }: { yes?: true }, command: Command) =>
    withRoster(command, async (calls, rosterId) => {
      if (!yes) await confirm(command, printable(`Erase all of ${name} for good?`), '--yes', 'erased');
      const erased = await calls.eraseRoster({ rosterId });
      return { json: erased, lines: () => [erasedRosterText(erased)] };
    }),
  );
