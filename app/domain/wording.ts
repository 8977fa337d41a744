// How results are put into words, the same in the window and on the command line.
import { FEW_FACES, STANDS_OUT_BELOW, type Meaning } from './error-rates.ts';
import { kindOf } from './models.ts';
import { RECEIPT_STATUSES, type ReceiptStatus } from './receipts.ts';
import type { Diagnosis, ModelStatus } from './system.ts';

export const LEAD_ONLY = 'A candidate is a lead, not an identification.';

const twoDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}

export function tallyText(counts: Partial<Record<ReceiptStatus, number>>): string {
  const parts = RECEIPT_STATUSES.flatMap((status) =>
    counts[status] ? `${counts[status].toLocaleString('en')} ${status}` : [],
  );
  return parts.length > 0 ? `${parts.join(', ')}.` : '';
}

export function scoreText(score: number): string {
  return score.toFixed(3);
}

export function rateText(rate: number | null, rarest: number | null): string {
  if (rate === null) return 'not known';
  if (rate > 0.5) return 'over 1 in 2';
  return `${rate === rarest ? 'under ' : ''}1 in ${twoDigits.format(1 / rate)}`;
}

export function chanceHitsText({ chanceHits }: Meaning): string {
  if (chanceHits === null) return 'not known';
  return chanceHits < 0.001 ? 'under 0.001' : twoDigits.format(chanceHits);
}

export interface Outcome {
  faces: number;
  standingOut: number;
  rarestRate: number | null;
}

/** What stands above a list's first row. */
export function outcomeText({ faces, standingOut, rarestRate }: Outcome): { headline: string; detail: string } {
  const among = `among ${count(faces, 'face')}`;
  if (faces === 0) return { headline: 'No faces to compare', detail: 'This excludes nobody.' };
  if (rarestRate === null) {
    return {
      headline: 'Error rates are not known for this model',
      detail: `It has no calibration, so nothing here can be told from chance. Somebody ranks first in every list. ${LEAD_ONLY}`,
    };
  }
  if (standingOut > 0) {
    const caution = faces < FEW_FACES ? ' With so few faces, the rates are set on the cautious side.' : '';
    return {
      headline: `${count(standingOut, 'candidate stands', 'candidates stand')} out ${among}`,
      detail: `${LEAD_ONLY} Fewer than ${STANDS_OUT_BELOW} chance hits that strong are expected in this search.${caution}`,
    };
  }
  const cause =
    rarestRate * faces < STANDS_OUT_BELOW
      ? 'Chance alone could give these scores.'
      : 'The calibration cannot rule out chance among this many faces, however high a score.';
  return {
    headline: `No candidate stands out ${among}`,
    detail: `${cause} This excludes nobody: the person may still be here.`,
  };
}

/** What a user should know of a model before relying on it. */
export function modelCautions(model: ModelStatus): string[] {
  return [
    ...(model.licence.researchOnly ? ['Research use only'] : []),
    ...(model.tested ? [] : ['Untested']),
    ...(model.calibrated || kindOf(model) === 'detector' ? [] : ['No error rates']),
  ];
}

export function diagnosisRows({
  node,
  workspace,
  backend,
  workers,
  backends,
  gpus,
  missingForCuda,
  models,
}: Diagnosis): [string, string][] {
  const inUse = models.catalogue
    .filter((model) => model.inUse)
    .map((model) => [model.name, ...modelCautions(model)].join(' · '));
  return [
    ['Node', node],
    ['Workspace', workspace],
    ...backends.map((status): [string, string] => [
      status.name,
      'problem' in status
        ? status.problem
        : `${status.version} on ${status.device}${status.name === backend ? `, in use with ${count(workers, 'worker')}` : ''}`,
    ]),
    ['GPU', gpus.join(', ') || 'No NVIDIA card was found'],
    ['Missing for CUDA', missingForCuda.join(', ') || 'No library'],
    ['Models folder', models.folder],
    ['Models in use', models.problem ?? inUse.join('; ')],
  ];
}

/** For measured rates. A score is never shown so. */
export function percentText(share: number): string {
  return `${(100 * share).toFixed(2)}%`;
}

export function farText(far: string): string {
  return `FAR ${Number((100 * Number(far)).toPrecision(1))}%`;
}
