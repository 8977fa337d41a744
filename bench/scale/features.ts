// Each feature on a case of the usual size and on one of ten times that, through both interfaces.
import { appendFileSync, copyFileSync, globSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DATA, scratch } from '../places.ts';
import { ID_PHOTO, likeness, milliseconds, openWindow, PASSPHRASE as passphrase, quantileOf } from './tools.ts';

const SIZES = [2000, 20_000];
/** In a new workspace. */
const [caseId, STILLS, searchId] = [1, 2, 1];
const OTHER_MODEL = 'y1';

/** Photos from all over LFW. A few bytes after its end make a file new, where the set has too few. */
function stills(count: number): string {
  const [folder, photos] = [scratch(), globSync(join(DATA, 'lfw/*/*.jpg')).toSorted()];
  for (let i = 0; i < count; i++) {
    copyFileSync(photos[(i * 7919) % photos.length]!, join(folder, `${i}.jpg`));
    appendFileSync(join(folder, `${i}.jpg`), String(i));
  }
  return folder;
}

async function onCommandLine(workspace: string): Promise<Record<string, number>> {
  const [out, times]: [string, Record<string, number>] = [scratch(), {}];
  const commands = {
    'Search and group': ['rank', ID_PHOTO],
    Report: ['case', 'report', 'Unfiled', join(out, 'report.pdf')],
    'Export the list': ['export', 'list', String(searchId), join(out, 'list.csv')],
    'Export the case': ['case', 'export', 'Unfiled', join(out, 'case.likeness')],
    'Check the audit log': ['audit', 'verify'],
    'Verify the originals': ['verify'],
    'Re-embed': ['--model', OTHER_MODEL, 'models', 'reembed'],
    'Erase the case': ['case', 'erase', 'Unfiled', '--yes'],
  };
  for (const [name, args] of Object.entries(commands))
    times[name] = await milliseconds(() => likeness(workspace, ...args));
  return times;
}

/** Imports as a user does, with a search open, and meanwhile asks for what a click would. */
async function inWindow(workspace: string, folder: string): Promise<Record<string, number>> {
  const window = await openWindow(workspace);
  const { page, call } = window;
  await page.getByLabel('Name of a new case').fill('Unfiled');
  await page.keyboard.press('Enter');
  await window.answer(ID_PHOTO);
  await page.getByRole('button', { name: 'Add ID photos' }).click();
  await page.getByRole('region', { name: 'Imports' }).getByText('Imported 1 file').waitFor();
  await setTimeout(1000);
  await window.answer(folder);
  const [start, waits]: [number, number[]] = [performance.now(), []];
  await page.getByRole('button', { name: 'Add a folder' }).last().click();
  await page.locator('#candidate-0').waitFor();
  const times: Record<string, number> = { 'First candidates': performance.now() - start, 'Memory, MB': 0 };
  while ((await call('listImports', { caseId }))[0]!.state !== 'done') {
    await setTimeout(150);
    waits.push(
      await page.evaluate(
        `(async (t = performance.now()) => (await likeness.call('listGalleryFaces', { galleryId: ${STILLS}, offset: 0, limit: 100 }), performance.now() - t))()`,
      ),
    );
    times['Memory, MB'] = Math.max(times['Memory, MB']!, await window.megabytes());
  }
  Object.assign(times, {
    Import: performance.now() - start,
    'A click: median': quantileOf(waits),
    'A click: 99 in 100': quantileOf(waits, 0.99),
    'A click: longest': quantileOf(waits, 1),
  });

  const to = (name: string): Promise<string> => window.pick(join(scratch(), name));
  const actions = {
    async 'Search and group'() {
      const id = await call('createSearch', { galleryId: STILLS, probeFaceId: 1 });
      while ((await call('extendSearch', { searchId: id })) > 0);
    },
    Report: async () => call('writeReport', { caseId, showAllFaces: false, selection: await to('report.pdf') }),
    'Export the list': async () => call('exportList', { searchId, selection: await to('list.csv') }),
    'Export the case': async () => call('exportCase', { caseId, passphrase, selection: await to('case.likeness') }),
    'Check the audit log': () => call('verifyAudit', {}),
    'Erase the case': () => call('erase', { caseId }),
  };
  for (const [name, action] of Object.entries(actions)) times[name] = await milliseconds(action);
  await window.app.close();
  return times;
}

export async function features(): Promise<void> {
  const table: Record<string, Record<string, number>> = {};
  for (const size of SIZES) {
    const [folder, workspace] = [stills(size), scratch()];
    const columns = {
      [`command, ${size}`]: {
        Import: await milliseconds(() => likeness(workspace, 'import', folder)),
        ...(await onCommandLine(workspace)),
      },
      [`window, ${size}`]: await inWindow(scratch(), folder),
    };
    for (const [column, times] of Object.entries(columns))
      for (const [name, time] of Object.entries(times)) (table[name] ??= {})[column] = Math.round(time);
    console.log('In milliseconds:');
    console.table(table);
  }
}
