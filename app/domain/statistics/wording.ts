// Scores and rates in words.
import { KINDS, type Kind } from '../faces/condition.ts';
import { listOf } from '../shared/wording.ts';
import type { ErrorRates } from './error-rates.ts';

const twoDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });

export function scoreText(score: number): string {
  return score.toFixed(3);
}

export function rateText(rate: number | null, rarest: number | null): string {
  if (rate === null) return 'not known';
  if (rate > 0.5) return 'over 1 in 2';
  if (rarest !== null && rate <= rarest) return `under 1 in ${twoDigits.format(1 / rarest)}`;
  return `1 in ${twoDigits.format(1 / rate)}`;
}

/** With few faces, the stated rate and then the most hopeful one. */
export function rangeText(
  { falseMatchRate, falseMatchRange }: Pick<ErrorRates, 'falseMatchRate' | 'falseMatchRange'>,
  rarest: number | null,
): string {
  const ends = [falseMatchRate, falseMatchRange?.[0] ?? falseMatchRate].map((rate) => rateText(rate, rarest));
  return falseMatchRate !== null && falseMatchRate > 0.5 ? ends[0]! : [...new Set(ends)].join(' to ');
}

const FEWEST_HITS = 0.001;

export function chanceHitsText({ chanceHits }: ErrorRates): string {
  if (chanceHits === null) return 'not known';
  return chanceHits < FEWEST_HITS ? `under ${FEWEST_HITS}` : twoDigits.format(chanceHits);
}

/** The rate and the chance hits for a sheet: numbers, but in the screen's words where they are finer than is known. */
export function rateCells(rates: ErrorRates, rarest: number | null): (string | number)[] {
  const { falseMatchRate: rate, chanceHits } = rates;
  return [
    rate !== null && rate > (rarest ?? 0) ? rate : rateText(rate, rarest),
    chanceHits !== null && chanceHits >= FEWEST_HITS ? chanceHits : chanceHitsText(rates),
  ];
}

/** For measured rates. A score is never shown so. */
export function percentText(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

export function farText(far: string): string {
  return `FAR ${Number((100 * Number(far)).toPrecision(1))}%`;
}

export const KIND_TEXTS: Record<Kind, string> = {
  clear: 'clear faces',
  mask: 'masked faces',
  sunglasses: 'faces in sunglasses',
  poor: 'small or blurred faces',
};

export function byKindText(text: (kind: Kind) => string | undefined): string {
  return listOf(KINDS.map((kind) => text(kind) !== undefined && `${text(kind)} of ${KIND_TEXTS[kind]}`));
}
