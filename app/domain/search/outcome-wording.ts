// What a search as a whole says, in words.
import { placeText, whenceText } from '../cases/wording.ts';
import { citationText } from '../models/citation.ts';
import { fieldsText, rosterUsedText } from '../rosters/standing.ts';
import { baseName } from '../shared/origin.ts';
import { timesOf } from '../shared/times.ts';
import { count, joined, LEAD_ONLY, sentences } from '../shared/wording.ts';
import { FEW_FACES, RULE, STANDS_OUT_BELOW } from '../statistics/error-rates.ts';
import { byKindText } from '../statistics/wording.ts';
import { isOfRoster, type Candidate, type Search } from './searches.ts';

type Outcome = Pick<
  Search,
  'faces' | 'standingOut' | 'rarestRate' | 'unsuitable' | 'missRanges' | 'barred' | 'rule' | 'validation'
>;

function missText(ranges: Outcome['missRanges']): string | false {
  const known = Object.values(ranges);
  const list = byKindText(
    (kind) =>
      ranges[kind] && [...new Set(ranges[kind].flatMap((end) => (end === null ? [] : shareText(end))))].join(' to '),
  );
  const scope = known.some(([, most]) => most === null)
    ? 'That is for people whom the model knows well. For others it was not measured, and can be nearly all.'
    : 'It depends on how well the model knows people like them.';
  return known.length > 0 && `In tests, a search like this missed the right person in ${list}. ${scope}`;
}

const EARLIER_RULE = 'This search was rated by an earlier rule, which gave more false leads. Search again for today’s.';

const BARRED = {
  probe: 'The face searched with is too poor to compare, so nobody can stand out. Try a better photo.',
  size: 'The calibration cannot rule out chance among this many faces, however high a score.',
};

/** What stands above a list's first row. */
export function outcomeText(outcome: Outcome): { headline: string; detail: string } {
  const { faces, standingOut, rarestRate, unsuitable, missRanges, barred, rule, validation } = outcome;
  const among = `among ${count(faces, 'face')}`;
  const poor = unsuitable > 0 && `${count(unsuitable, 'face is', 'faces are')} too poor to compare.`;
  const besides = sentences(poor, validation && citationText(validation), rule < RULE && EARLIER_RULE);
  if (faces === 0) return { headline: 'No faces to compare', detail: 'This excludes nobody.' };
  if (rarestRate === null) {
    return {
      headline: 'Error rates are not known for this model',
      detail: sentences(
        'It has no calibration, so nothing here can be told from chance. Somebody ranks first in every list.',
        LEAD_ONLY,
        poor,
      ),
    };
  }
  if (standingOut > 0) {
    const caution = faces < FEW_FACES && 'With so few faces, each rate is a range, and its cautious end counts.';
    return {
      headline: `${count(standingOut, 'candidate stands', 'candidates stand')} out ${among}`,
      detail: sentences(
        LEAD_ONLY,
        `Fewer than ${STANDS_OUT_BELOW} chance hits that strong are expected in this search.`,
        caution,
        besides,
      ),
    };
  }
  const cause = barred ? BARRED[barred] : unsuitable < faces && 'Chance alone could give these scores.';
  return {
    headline: `No candidate stands out ${among}`,
    detail: sentences(
      cause,
      'This excludes nobody: the person may still be here.',
      !barred && missText(missRanges),
      besides,
    ),
  };
}

/** For a search that is behind its gallery. Empty if it is not. */
export function unscoredText(faces: number): string {
  return faces > 0
    ? `Not complete: ${count(faces, 'face that was added later has', 'faces that were added later have')} not been searched.`
    : '';
}

/** The same for a row, with the other frames that it stands for. */
export function rowText({
  face,
  others,
  times,
  entry,
}: Pick<Candidate, 'face' | 'others' | 'times'> & Partial<Pick<Candidate, 'entry'>>): string {
  if (entry) return fieldsText(entry.fields);
  const [first, last] = (times ?? []).map((takenAt) => timesOf({ ...face, takenAt }));
  const kind = first?.correctedAt ? 'corrected' : 'recorded';
  const [from, to] = [first, last].map((end) => end?.[`${kind}At`]);
  const span = from === to ? '' : `, ${kind} ${from} to ${to}`;
  return joined([whenceText(face), others > 0 && `${count(others + 1, 'frame')}${span}`]);
}

/** In whole percent. */
function shareText(rate: number): string {
  return rate < 0.01 ? 'under 1%' : rate > 0.99 ? 'over 99%' : `${Math.round(100 * rate)}%`;
}

/** Whom a search is for. A sighting has no name. */
export function soughtText({
  subject,
  probe,
  probes,
  onFootage,
}: Pick<Search, 'subject' | 'probe' | 'probes' | 'onFootage'>): string {
  if (!onFootage) return subject ?? baseName(probe.file);
  return `${probes.length > 1 ? 'Person' : 'Sighting'} in ${joined([baseName(probe.file), placeText(probe)])}`;
}

/** What sets a search apart from that of an ID photo among stills. Empty if nothing does. */
export function scopeText(search: Pick<Search, 'onFootage' | 'roster' | 'role'>): string {
  if (search.onFootage)
    return 'Footage against footage, with error rates that were measured for that. The sightings searched with, and the faces in their frames, are left out.';
  return search.roster
    ? `${isOfRoster(search) ? 'Among the entries of' : 'The subject is from'} the ${rosterUsedText(search.roster)}.`
    : '';
}
