// Each feature on a case of the usual size and on one of ten times that, through both interfaces.
import { appendFileSync, copyFileSync, cpSync, globSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readPeople } from '../../app/formats/datasets/people.ts';
import { DATA, scratch } from '../places.ts';
import { ID_PHOTO, likeness, milliseconds, openWindow, PASSPHRASE as passphrase, quantileOf } from './tools.ts';

const SIZES = [2000, 20_000];
/** In a new workspace. */
const caseId = 1;
const STILLS = 2;
const searchId = 1;
const OTHER_MODEL = 'y1';

/** Photos from all over LFW. A few bytes after its end make a file new, where the set has too few. */
function stills(count: number): string {
  const folder = scratch();
  const photos = globSync(join(DATA, 'lfw/*/*.jpg')).toSorted();
  for (let i = 0; i < count; i++) {
    copyFileSync(photos[(i * 7919) % photos.length]!, join(folder, `${i}.jpg`));
    appendFileSync(join(folder, `${i}.jpg`), String(i));
  }
  return folder;
}

async function onCommandLine(workspace: string): Promise<Record<string, number>> {
  const out: string = scratch();
  const times: Record<string, number> = {};
  const commands = {
    'Search and group': ['rank', ID_PHOTO],
    Report: ['case', 'report', 'Unfiled', join(out, 'report.pdf')],
    'Export the list': ['export', 'list', String(searchId), join(out, 'list.csv')],
    'Export the case': ['case', 'export', 'Unfiled', join(out, 'case.likeness')],
    'Check the audit log': ['audit', 'verify'],
    'Verify the originals': ['verify'],
    'Back up': ['backup', join(out, 'backup.likeness')],
    'Erase a file': ['case', 'erase', 'Unfiled', '--file', ID_PHOTO, '--yes'],
    Restore: ['restore', join(out, 'backup.likeness'), '--yes'],
    'Re-embed': ['--model', OTHER_MODEL, 'models', 'reembed'],
    'Erase the case': ['case', 'erase', 'Unfiled', '--yes'],
  };
  for (const [name, args] of Object.entries(commands))
    times[name] = await milliseconds(() => likeness(workspace, ...args));
  return times;
}

function clicks(during: string, waits: number[]): Record<string, number> {
  const shares = { median: 0.5, '99 in 100': 0.99, longest: 1 };
  return Object.fromEntries(
    Object.entries(shares).map(([name, share]) => [`A click in ${during}: ${name}`, quantileOf(waits, share)]),
  );
}

/** Over a whole quick retraining on people of LFW's training half. */
async function waitsInTraining(window: Awaited<ReturnType<typeof openWindow>>): Promise<number[]> {
  const folder: string = scratch();
  const waits: number[] = [];
  const people = (await readPeople(join(DATA, 'lfw'), 'training')).filter(({ images }) => images.length > 2);
  for (const { name, images } of people.slice(0, 40))
    for (const image of images.slice(0, 3)) cpSync(image, join(folder, name, basename(image)));
  await window.call('addPairs', { source: await window.pick(folder) });
  const retrainingId = await window.call('startRetraining', { preset: 'quick' });
  const training = window.call('awaitRetraining', { retrainingId });
  while (!(await Promise.race([training, setTimeout(150)]))) waits.push(await window.clickWait(STILLS));
  return waits;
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
  const start: number = performance.now();
  const waits: number[] = [];
  await page.getByRole('button', { name: 'Add a folder' }).last().click();
  await page.locator('#candidate-0').waitFor();
  const times: Record<string, number> = { 'First candidates': performance.now() - start, 'Memory, MB': 0 };
  while ((await call('listImports', { caseId }))[0]!.state !== 'done') {
    await setTimeout(150);
    waits.push(await window.clickWait(STILLS));
    times['Memory, MB'] = Math.max(times['Memory, MB']!, await window.megabytes());
  }
  Object.assign(times, { Import: performance.now() - start, ...clicks('an import', waits) });

  const to = (name: string): Promise<string> => window.pick(join(scratch(), name));
  const backup = join(scratch(), 'backup.likeness');
  const actions = {
    'Search and group': () => call('createSearch', { galleryId: STILLS, probeFaceId: 1 }),
    Report: async () => call('writeReport', { caseId, showAllFaces: false, file: await to('report.pdf') }),
    'Export the list': async () => call('exportList', { searchId, file: await to('list.csv') }),
    'Export the case': async () => call('exportCase', { caseId, passphrase, file: await to('case.likeness') }),
    'Check the audit log': () => call('verifyAudit', {}),
    'Back up': async () => call('backUp', { passphrase, file: await window.pick(backup) }),
    Restore: async () => call('restore', { passphrase, file: await window.pick(backup) }),
  };
  for (const [name, action] of Object.entries(actions)) times[name] = await milliseconds(action);
  Object.assign(times, clicks('a training', await waitsInTraining(window)));
  times['Erase the case'] = await milliseconds(() => call('erase', { target: { kind: 'case', caseId } }));
  await window.app.close();
  return times;
}

export async function features(): Promise<void> {
  const table: Record<string, Record<string, number>> = {};
  for (const size of SIZES) {
    const folder = stills(size);
    const workspace = scratch();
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
