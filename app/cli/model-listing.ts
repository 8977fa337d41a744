import type { Client } from '../contract/calls.ts';
import { kindOf } from '../domain/models/models.ts';
import { modelCautions, offerText } from '../domain/models/wording.ts';
import { table, type Report } from './output.ts';

export async function modelListing(calls: Client): Promise<Report> {
  const status = await calls.modelsStatus({});
  const { folder, catalogue, others, offer } = status;
  const models = [...catalogue, ...others];
  const rows = models.map((model) => [
    model.name,
    kindOf(model),
    model.inUse ? 'in use' : model.installed ? 'installed' : '',
    `${model.megabytes} MB`,
    model.licence.name,
    [model.accuracy, ...modelCautions(model)].join(' · '),
  ]);
  const command = offer?.installed ? 'use' : 'install';
  const advice = offer ? ['', `${offerText(status)} To change: likeness models ${command} ${offer.name}`] : [];
  return {
    json: { folder, models, offer: offer?.name ?? null },
    lines: () => [
      ...table(['Name', 'Kind', 'State', 'Size', 'Licence', 'Notes'], rows),
      '',
      `Folder: ${folder}`,
      ...advice,
    ],
  };
}
