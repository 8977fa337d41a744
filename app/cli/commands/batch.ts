import { Command, Option } from 'commander';
import type { Results } from '../../contract/calls.ts';
import type { Role } from '../../domain/faces/faces.ts';
import { standingText } from '../../domain/review/judgements.ts';
import { batchRowText, batchText, standsOutOfBatch } from '../../domain/search/batches.ts';
import { soughtText } from '../../domain/search/outcome-wording.ts';
import { found } from '../../domain/shared/errors.ts';
import { isSheetName } from '../../domain/shared/file-kinds.ts';
import { sameName } from '../../domain/shared/names.ts';
import type { TypedDetails } from '../../domain/shared/origin.ts';
import { handleOf, handleOfAll, noteModelLimits, perform } from '../action.ts';
import { caseOption, detailsIn, positiveInteger, whereOption, withProvenance, withSpan } from '../options.ts';
import { receiptLines, table, type Report } from '../output.ts';
import type { Where } from '../search-options.ts';

type Options = Where & TypedDetails & { case: string; subjectsIn?: string };

function reportOfBatch(
  { rows, unfinished, id, ...stamped }: Results['getBatch'],
  receipts: Results['listAllReceipts'] = [],
): Report {
  const batch = { id, ...stamped };
  const { headline, detail } = batchText(batch);
  const subjects = rows.map((row) => ({
    search: row.search.id,
    subject: row.search.subject,
    file: row.search.probe.file,
    faces: row.search.faces,
    standingOut: row.search.standingOut,
    chanceHits: row.chanceHits,
    standsOutOfBatch: standsOutOfBatch(row, batch),
    standing: row.standing,
  }));
  const lines = rows.map((row) => [
    String(row.search.id),
    soughtText(row.search),
    batchRowText(row, batch),
    row.chanceHits !== null || row.standing ? standingText(row.standing) : '',
  ]);
  return {
    json: {
      batch: id,
      withLeads: batch.withLeads,
      chanceHits: batch.chanceHits,
      subjects,
      receipts: receipts.map(({ detectionId, image, ...receipt }) => receipt),
    },
    lines: () => [
      `${headline} (batch ${id}).`,
      detail,
      '',
      ...table(['Search', 'Subject', 'Result', 'Review'], lines),
      '',
      '"likeness export list SEARCH FILE" writes a list, and "likeness timeline SEARCH" shows where and when.',
      ...(receipts.length > 0 ? receiptLines(receipts) : []),
    ],
    failed: unfinished > 0,
  };
}

export const batch = withSpan(withProvenance(new Command('batch')))
  .description("search a case's footage for many subjects at once")
  .argument('[subjects]', 'a folder of ID photos, or a roster as CSV or XLSX')
  .argument('[still-or-folder...]', 'footage to import first')
  .addOption(caseOption())
  .option('--gallery <name>', "the gallery to search (default: the case's first of stills)")
  .addOption(new Option('--subjects-in <gallery>', 'take the subjects from a gallery of ID photos').conflicts('roster'))
  .option('--roster <name>', 'take them from a standing roster')
  .addOption(whereOption())
  .addOption(
    new Option('--show <n>', 'show an earlier batch again, and finish it if it was stopped')
      .argParser(positiveInteger)
      .conflicts(['roster', 'subjectsIn']),
  )
  .action((given: string | undefined, stills: string[], options: Options & { show?: number }, command: Command) =>
    perform(command, async ({ calls }) => {
      const { case: caseName, roster, where: narrowing, subjectsIn, show } = options;
      if ([given, roster, subjectsIn, show].filter((each) => each !== undefined).length !== 1)
        command.error('error: give one of: a folder or sheet of subjects, --subjects-in, --roster and --show');
      if (narrowing && roster === undefined) command.error('error: --where needs --roster');
      if (show)
        return calls
          .completeBatch({ batchId: show })
          .then(async () => reportOfBatch(await calls.getBatch({ batchId: show })));
      await noteModelLimits(calls);
      if (stills.length > 0) await calls.openOrCreateGallery({ caseName, role: 'spot', name: options.gallery });
      const { id: caseId } = await calls.caseNamed({ name: caseName });
      await calls.checkCaseDetails({ caseId });
      const galleries = await calls.listGalleries({ caseId });
      const galleryOf = (role: Role, name?: string): number =>
        found(
          galleries.find((each) => each.role === role && (name === undefined || sameName(each.name, name))),
          `gallery as ${name} in this case`,
        ).id;
      const galleryId = galleryOf('spot', options.gallery);

      const imports: number[] = [];
      if (given !== undefined) {
        const into = { galleryId: galleryOf('id') };
        imports.push(
          await (isSheetName(given)
            ? calls.importRoster({ ...into, file: handleOf(given) })
            : calls.importFiles({ ...into, files: handleOfAll([given]) })),
        );
      }
      if (stills.length > 0)
        imports.push(await calls.importFiles({ galleryId, files: handleOfAll(stills), details: detailsIn(options) }));
      const receipts = (await Promise.all(imports.map((importId) => calls.listAllReceipts({ importId })))).flat();
      if (receipts.some(({ status }) => status === null)) throw new Error('The import was cancelled.');

      const sought =
        roster === undefined
          ? given === undefined
            ? { subjectsIn: galleryOf('id', subjectsIn) }
            : { subjectsFrom: imports[0] }
          : { rosterId: (await calls.rosterNamed({ name: roster })).id, narrowing };
      return reportOfBatch(
        await calls.getBatch({ batchId: await calls.searchBatch({ galleryId, ...sought }) }),
        receipts,
      );
    }),
  );
