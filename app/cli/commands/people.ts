import { Command, Option } from 'commander';
import type { Client } from '../../contract/calls.ts';
import { whenceText, whereabouts } from '../../domain/cases/wording.ts';
import type { Filter } from '../../domain/faces/condition.ts';
import { GROUPING_CAUTION, peopleText, personText } from '../../domain/people/people.ts';
import { baseName, fullName } from '../../domain/shared/origin.ts';
import { joined } from '../../domain/shared/wording.ts';
import { everyPage, noteModelLimits, perform } from '../action.ts';
import { caseOption, positiveInteger } from '../options.ts';
import { table, type Report } from '../output.ts';
import { withFilters, withTarget, type Where } from '../search-options.ts';
import { reportOf } from '../search-report.ts';

type InCase = { case: string };

export const people = new Command('people').description(
  "group a case's faces into people, with no ID photo and no names",
);

const FILES_NAMED = 3;

async function listing(calls: Client, caseId: number): Promise<Report> {
  const all = await calls.listAllPeople({ caseId });
  const summary = (await calls.getPeople({ caseId }))!;
  const rows = Iterator.from(all).map(({ person, sightings, exhibits, unsuitable, faces }) => [
    String(person),
    String(exhibits),
    String(sightings),
    joined([
      unsuitable && 'too poor to compare',
      ...faces.slice(0, FILES_NAMED).map((face) => baseName(fullName(face))),
      sightings > FILES_NAMED && '…',
    ]),
  ]);
  return {
    json: { model: summary.model, people: all },
    lines: () => [
      `${peopleText(summary)} ${GROUPING_CAUTION}`,
      '',
      ...table(['Person', 'Exhibits', 'Sightings', 'Best in'], rows),
    ],
  };
}

function inCase(name: string, description: string, isDefault = false): Command {
  return people.command(name, { isDefault }).description(description).addOption(caseOption());
}

async function caseIdOf(calls: Client, options: InCase): Promise<number> {
  return (await calls.caseNamed({ name: options.case })).id;
}

function numbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, positiveInteger(text)];
}

inCase(
  'list',
  'group the faces that have no person yet, and list the people, those in most exhibits first',
  true,
).action((options: InCase, command: Command) =>
  perform(command, async ({ calls }) => {
    const caseId = await caseIdOf(calls, options);
    // An analyst can read what an investigator has had grouped.
    if ((await calls.getPeople({ caseId }))?.ungrouped !== 0) await calls.groupPeople({ caseId });
    return listing(calls, caseId);
  }),
);

inCase('show', "list a person's sightings, by time")
  .argument('<person>', 'from "people list"', positiveInteger)
  .action((personId: number, options: InCase, command: Command) =>
    perform(command, async ({ calls }) => {
      const caseId = await caseIdOf(calls, options);
      const person = await calls.getPerson({ caseId, personId });
      await calls.viewPeople({ caseId });
      const faces = await everyPage(person.sightings, (page) => calls.listSightings({ caseId, personId, ...page }));
      const rows = faces.map((face) => [String(face.id), face.box.join(','), joined([face.file, whenceText(face)])]);
      return {
        json: {
          person: personId,
          faces: faces.map((face) => ({ sighting: face.id, box: face.box, ...whereabouts(face) })),
        },
        lines: () => [`${personText(person)}.`, ...table(['Sighting', 'Box', 'File'], rows)],
      };
    }),
  );

inCase('split', "give some of a person's sightings a card of their own")
  .argument('<person>', 'from "people list"', positiveInteger)
  .argument('<sighting...>', 'from "people show"', numbers)
  .action((personId: number, faceIds: number[], options: InCase, command: Command) =>
    perform(command, async ({ calls }) => {
      const person = await calls.splitPerson({ caseId: await caseIdOf(calls, options), personId, faceIds });
      return { json: { person }, lines: () => [`They are now person ${person}.`] };
    }),
  );

inCase('join', 'say that several cards are one person')
  .argument('<person...>', 'from "people list"', numbers)
  .action((personIds: number[], options: InCase, command: Command) =>
    perform(command, async ({ calls }) => {
      if (personIds.length < 2) command.error('error: name at least two people');
      const person = await calls.joinPeople({ caseId: await caseIdOf(calls, options), personIds });
      return { json: { person }, lines: () => [`They are now person ${person}.`] };
    }),
  );

withFilters(
  withTarget(people.command('search'))
    .addOption(new Option('--person <n>', 'from "people list"').argParser(positiveInteger).conflicts('sighting'))
    .option('--sighting <n>', 'from "people show"', positiveInteger),
)
  .description("search the case's other footage, or a standing roster, for a person or one sighting")
  .action((options: Filter & InCase & Where & { top: number; person?: number; sighting?: number }, command: Command) =>
    perform(command, async ({ calls }) => {
      const { case: caseName, top, person, sighting, gallery, roster, where: narrowing, ...filter } = options;
      if (!person && !sighting) command.error('error: give --person or --sighting');
      await noteModelLimits(calls);
      return reportOf(
        await calls.searchForSpot({ caseName, top, person, sighting, gallery, roster, narrowing, filter }),
      );
    }),
  );
