// What every kind of search prints.
import type { Results } from '../contract/calls.ts';
import { facesText, handlingText, placeText, timeText } from '../domain/cases/wording.ts';
import { reported } from '../domain/faces/condition.ts';
import { conditionText } from '../domain/faces/wording.ts';
import { leftOutText } from '../domain/imports/wording.ts';
import { fieldsText } from '../domain/rosters/standing.ts';
import { outcomeText, scopeText } from '../domain/search/outcome-wording.ts';
import { fullName } from '../domain/shared/origin.ts';
import { joined, sentences } from '../domain/shared/wording.ts';
import { chanceHitsText, rangeText, scoreText } from '../domain/statistics/wording.ts';
import { note, receiptLines, table, type Report } from './output.ts';

type FileSearch = Results['searchFiles'];

function* lines({ search, candidates, receipts }: FileSearch): Generator<string> {
  const { headline, detail } = outcomeText(search);
  yield* [`${headline} (model ${search.model}).`, sentences(detail, leftOutText(search.leftOut), scopeText(search))];
  for (const probe of search.probes) yield `Searched with ${joined([probe.file, probe.subject, handlingText(probe)])}`;
  yield '';
  yield* table(
    ['Rank', 'Score', 'False match rate', 'Chance hits', '', 'Condition', 'Box', 'File'],
    candidates.map((candidate) => [
      String(candidate.rank),
      scoreText(candidate.score),
      rangeText(candidate, search.rarestRate),
      chanceHitsText(candidate),
      candidate.standsOut ? 'stands out' : candidate.unsuitable ? 'unsuitable' : '',
      conditionText(candidate.condition),
      candidate.box.join(','),
      joined([
        fullName(candidate),
        candidate.subject,
        candidate.fields && fieldsText(candidate.fields),
        placeText(candidate),
        timeText(candidate),
        candidate.byHand && `${candidate.byHand} by hand`,
        candidate.corrections && 'corrected for searching',
      ]),
    ]),
  );
  if (receipts.length > 0) yield* ['', ...receiptLines(receipts)];
}

export function reportOf(result: FileSearch): Report {
  const { search, probe, candidates, receipts } = result;
  const file = receipts[0]?.file ?? probe.file;
  if (probe.faces.length > 1) {
    const number = 1 + probe.faces.findIndex((face) => face.id === probe.id);
    const isIdPhoto = search.role === 'spot' && !search.onFootage;
    const which = probe.undecided ? 'its main face,' : isIdPhoto ? 'the one that stands for it,' : 'the one';
    const where = joined([probe.box.join(','), placeText(probe)]);
    note(
      `The ${isIdPhoto ? 'ID photo' : 'still'} shows ${probe.faces.length} faces. The search used ${which} at ${where}. That is face ${number}, and --face chooses among its ${facesText(probe.faces)}.`,
    );
  }
  if (result.apart) {
    note(
      `Somebody else in this case is called ${search.subject}, and the photos were not shown to be of one person, so they were kept apart. If they are, give --same-person.`,
    );
  }
  const searchedWith = search.probes.map((each) => ({
    file: each.file,
    page: each.page ?? undefined,
    box: each.box,
    byHand: each.marking?.kind,
  }));
  const { model, rarestRate, standingOut, unsuitable, rule, missRates, missRanges, validation, leftOut } = search;
  const { condition } = search.probe;
  const id = {
    file,
    page: probe.page ?? undefined,
    box: probe.box,
    condition: condition && reported(condition),
    corrections: search.probe.repairs,
    faces: probe.faces.map(({ box, page }) => ({ box, page: page ?? undefined })),
  };
  const summary = {
    model,
    search: search.id,
    onFootage: search.onFootage,
    roster: search.roster ?? undefined,
    id,
    searchedWith,
    faces: search.faces,
    rarestRate,
    standingOut,
    unsuitable,
    rule,
    missRates,
    missRanges,
    validation,
    leftOut,
  };
  return { json: { ...summary, candidates, receipts }, lines: () => lines(result) };
}
