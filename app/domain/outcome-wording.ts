// What a search as a whole says, in words.
import { KINDS, type Kind } from './condition.ts';
import { FEW_FACES, RULE, STANDS_OUT_BELOW } from './error-rates.ts';
import type { Search } from './records.ts';
import type { Share, ValidationSummary } from './validation.ts';
import { count, LEAD_ONLY, listOf, sentences } from './wording.ts';

type Outcome = Pick<
  Search,
  'faces' | 'standingOut' | 'rarestRate' | 'unsuitable' | 'missRanges' | 'barred' | 'rule' | 'validation'
>;

export const KIND_TEXTS: Record<Kind, string> = {
  clear: 'clear faces',
  mask: 'masked faces',
  sunglasses: 'faces in sunglasses',
  poor: 'small or blurred faces',
};

/** In whole percent. */
function shareText(rate: number): string {
  return rate < 0.01 ? 'under 1%' : rate > 0.99 ? 'over 99%' : `${Math.round(100 * rate)}%`;
}

function byKindText(text: (kind: Kind) => string | undefined): string {
  return listOf(KINDS.map((kind) => text(kind) !== undefined && `${text(kind)} of ${KIND_TEXTS[kind]}`));
}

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

function measuredText({ rate, interval: [low, high] }: Share): string {
  return `${Math.round(100 * rate)}% (${Math.floor(100 * low)} to ${Math.ceil(100 * high)}%)`;
}

export function citationText({ createdAt, people, falseLeads, misses }: ValidationSummary): string {
  const missed = byKindText((kind) => misses[kind] && measuredText(misses[kind]));
  return sentences(
    `Validated here on ${createdAt.slice(0, 10)}, on ${count(people, 'person', 'people')}.`,
    `With the person absent, ${measuredText(falseLeads)} of searches gave a false lead.`,
    missed && `With the person present, ${missed} were missed.`,
  );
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
