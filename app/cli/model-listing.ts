import { kindOf } from '../domain/models.ts';
import { modelCautions } from '../domain/wording.ts';
import { modelsStatus } from '../services/doctor.ts';
import type { Workbench } from '../services/workbench.ts';
import { table, type Report } from './output.ts';

export async function modelListing(workbench: Workbench): Promise<Report> {
  const { folder, catalogue, others } = await workbench.run(modelsStatus);
  const models = [...catalogue, ...others];
  const rows = models.map((model) => [
    model.name,
    kindOf(model),
    model.inUse ? 'in use' : model.installed ? 'installed' : '',
    `${model.megabytes} MB`,
    model.licence.name,
    [model.accuracy, ...modelCautions(model)].join(' · '),
  ]);
  return {
    json: { folder, models },
    lines: () => [...table(['Name', 'Kind', 'State', 'Size', 'Licence', 'Notes'], rows), '', `Folder: ${folder}`],
  };
}
