// Models and the machine in words.
import { count } from '../shared/wording.ts';
import { kindOf, type Licence } from './models.ts';
import type { DeviceStatus, Diagnosis, ModelsStatus, ModelStatus } from './system.ts';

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
