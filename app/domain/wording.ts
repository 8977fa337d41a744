// How results are put into words, the same in the window and on the command line.
import type { Verification } from './audit.ts';
import { LIMITS, type Condition, type Covering, type reported } from './condition.ts';
import type { Meaning } from './error-rates.ts';
import { kindOf, type Licence } from './models.ts';
import { RECEIPT_STATUSES } from './receipts.ts';
import type { Import } from './records.ts';
import type { DeviceStatus, Diagnosis, ModelsStatus, ModelStatus } from './system.ts';

export const LEAD_ONLY = 'A candidate is a lead, not an identification.';

/** Stands on all that leaves Likeness. */
export const LEAD_NOTICE = 'A lead is not an identification, and is no ground by itself for an arrest.';

const twoDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}

export function tallyText({ counts, undone }: Pick<Import, 'counts' | 'undone'>): string {
  const amounts = { ...counts, refused: (counts.refused ?? 0) - undone, 'taken back': undone };
  const parts = ([...RECEIPT_STATUSES, 'taken back'] as const).flatMap((status) =>
    amounts[status] ? `${amounts[status].toLocaleString('en')} ${status}` : [],
  );
  return parts.length > 0 ? `${parts.join(', ')}.` : '';
}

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
  { falseMatchRate, falseMatchRange }: Pick<Meaning, 'falseMatchRate' | 'falseMatchRange'>,
  rarest: number | null,
): string {
  const ends = [falseMatchRate, falseMatchRange?.[0] ?? falseMatchRate].map((rate) => rateText(rate, rarest));
  return falseMatchRate !== null && falseMatchRate > 0.5 ? ends[0]! : [...new Set(ends)].join(' to ');
}

export const COVERING_TEXTS: Record<Covering, string> = {
  clear: 'Clear',
  mask: 'Mask',
  sunglasses: 'Sunglasses',
  both: 'Mask and sunglasses',
};

export function conditionText(condition: Condition | ReturnType<typeof reported> | null): string {
  if (!condition) return 'Condition not known';
  const { covering, eyeDistance, sharpness, turn, unreadable } = condition;
  if (unreadable || covering === 'unknown')
    return `Not readable by the model, eyes ${Math.round(eyeDistance)} px apart`;
  const pose = turn <= LIMITS.turn.frontal ? 'frontal' : `turned about ${5 * Math.round(turn / 5)}°`;
  const detail = sharpness >= LIMITS.sharpness.poor ? 'sharp' : 'blurred';
  return `${COVERING_TEXTS[covering]}, eyes ${Math.round(eyeDistance)} px apart, ${detail}, ${pose}`;
}

export function joined(parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** As in "a, b and c". */
export function listOf(parts: (string | false)[]): string {
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false));
}

const MOST_NAMED = 10;

/** The first few in quotation marks, and how many more there are. */
export function namesText(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return listOf([...names.slice(0, MOST_NAMED).map((name) => `“${name}”`), more > 0 && `${more} more`]);
}

export function sizeText(bytes: number): string {
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

function faultText({ number, problem, log }: NonNullable<Verification['fault']>): string {
  return `${log ? `The log of restored backup ${log}` : 'The audit log'} is not whole: entry ${number} ${problem}.`;
}

export function verificationText({ entries, head, fault, others }: Verification): string {
  if (fault) return faultText(fault);
  const beside =
    others.length > 0
      ? ` So ${others.length > 1 ? 'are the logs' : 'is the log'} of ${count(others.length, 'restored backup')}.`
      : '';
  return `The audit log is whole, with ${count(entries, 'entry', 'entries')}.${beside}${head ? ` Its head is ${head}` : ''}`;
}

export const LACKED_FONTS =
  'This machine has no font for some characters, so they are printed as their code points. Install the Noto fonts, and make the report again.';

const FEWEST_HITS = 0.001;

export function chanceHitsText({ chanceHits }: Meaning): string {
  if (chanceHits === null) return 'not known';
  return chanceHits < FEWEST_HITS ? `under ${FEWEST_HITS}` : twoDigits.format(chanceHits);
}

/** The rate and the chance hits for a sheet: numbers, but in the screen's words where they are finer than is known. */
export function rateCells(meaning: Meaning, rarest: number | null): (string | number)[] {
  const { falseMatchRate: rate, chanceHits } = meaning;
  return [
    rate !== null && rate > (rarest ?? 0) ? rate : rateText(rate, rarest),
    chanceHits !== null && chanceHits >= FEWEST_HITS ? chanceHits : chanceHitsText(meaning),
  ];
}

export function licenceText({ name, terms, url }: Licence): string {
  return `${name}. ${terms} ${url}`;
}

export const RESEARCH_ONLY = 'The face model is licensed for non-commercial research only.';

/** For what leaves Likeness. */
export function modelTermsText(licence: Licence | null): string {
  if (!licence) return 'The licence of the face model is not known on this machine.';
  return `${licence.researchOnly ? `${RESEARCH_ONLY} ` : ''}Licence: ${licence.name}.`;
}

/** What a user should know of a model before relying on it. */
export function modelCautions(model: ModelStatus): string[] {
  return [
    ...(model.licence.researchOnly ? ['Research use only'] : []),
    ...(model.tested ? [] : ['Untested']),
    ...(model.calibrated || kindOf(model) === 'detector' ? [] : ['No error rates']),
  ];
}

/** For an admin, where the workspace keeps another model than the recommended one. */
export function offerText({ offer: offered, catalogue, others }: ModelsStatus): string | undefined {
  const kept = [...others, ...catalogue].find((model) => model.inUse && kindOf(model) === 'recogniser');
  if (!offered || !kept) return undefined;
  const gain = kept.licence.researchOnly && !offered.licence.researchOnly ? ', and may be used for casework' : '';
  const step = offered.installed ? 'promotes' : 'installs';
  return `${offered.name} is the recommended model${gain}. This workspace keeps ${kept.name} until an admin ${step} the other. Earlier searches keep their scores either way.`;
}

export function deviceName({ gpu }: DeviceStatus): string {
  return gpu ? `GPU (${gpu})` : 'CPU';
}

export function diagnosisRows({
  node,
  workspace,
  backend,
  workers,
  backends,
  device,
  gpus,
  missingForCuda,
  models,
}: Diagnosis): [string, string][] {
  const inUse = [...models.others, ...models.catalogue]
    .filter((model) => model.inUse)
    .map((model) => [model.name, ...modelCautions(model)].join(' · '));
  return [
    ['Node', node],
    ['Workspace', workspace],
    ...backends.map((status): [string, string] => [
      status.name,
      'problem' in status
        ? status.problem
        : `${status.version} on ${status.name === backend ? deviceName(device) : status.device}${status.name === backend ? `, in use with ${count(workers, 'worker')}` : ''}`,
    ]),
    ['Device at work', [deviceName(device), ...(device.note ? [device.note] : [])].join('. ')],
    ['NVIDIA cards', gpus.join(', ') || 'None was found'],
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
