// Resident memory while 2,000 images are imported, on each back end. tfjs has no 8-bit operators, so it gets y1.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { BACKENDS } from '../app/domain/models/models.ts';
import { listJobs } from '../app/services/accounts/activity.ts';
import { searchFiles } from '../app/services/imports/search-files.ts';
import { DATA, inWorkbench } from './places.ts';

export async function memory(): Promise<void> {
  const [idPhoto = '', ...stills] = globSync(join(DATA, 'lfw/*/*_0001.jpg')).slice(0, 2001);
  const rows: Record<string, Record<string, number>> = {};
  for (const backend of BACKENDS) {
    const row: Record<string, number> = (rows[backend] = {});
    const sample = (done: number): void => {
      if (done >= 400) row[`MB at ${done - (done % 400)}`] ??= Math.round(process.memoryUsage.rss() / 1e6);
    };
    await inWorkbench({ backend, model: backend === 'tfjs' ? 'y1' : undefined }, async (context) => {
      const timer = setInterval(() => sample(listJobs(context, {})[0]?.progress?.done ?? 0), 100);
      await searchFiles(context, { photo: idPhoto, stills: { paths: stills }, caseName: 'Memory', top: 1 }).finally(
        () => clearInterval(timer),
      );
    });
  }
  console.table(rows);
}
