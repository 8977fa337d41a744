import { BrowserWindow, dialog, type OpenDialogOptions, type SaveDialogOptions, type WebContents } from 'electron/main';
import type { Dialog } from '../app/contract/index.ts';

const SHEETS = [
  { name: 'Excel workbook', extensions: ['xlsx'] },
  { name: 'CSV', extensions: ['csv'] },
];
const TABLES = [{ name: 'CSV or XLSX', extensions: ['csv', 'tsv', 'txt', 'xlsx'] }];
const PDF = [{ name: 'PDF', extensions: ['pdf'] }];
const SEALED = [{ name: 'Encrypted Likeness file', extensions: ['likeness'] }];

const OPTIONS: Record<Dialog, { open: OpenDialogOptions } | { save: SaveDialogOptions }> = {
  files: { open: { title: 'Add files', properties: ['openFile', 'multiSelections'] } },
  folders: { open: { title: 'Add folders', properties: ['openDirectory', 'multiSelections'] } },
  people: { open: { title: 'Choose the folder with a subfolder for each person', properties: ['openDirectory'] } },
  sheet: { open: { title: 'Choose the sheet of pairs', properties: ['openFile'], filters: TABLES } },
  roster: { open: { title: 'Choose the roster', properties: ['openFile'], filters: TABLES } },
  photos: { open: { title: 'Choose the sheet of people and photos', properties: ['openFile'], filters: TABLES } },
  models: { open: { title: 'Choose the folder with the model files', properties: ['openDirectory'] } },
  sealed: { open: { title: 'Choose a file from Likeness', properties: ['openFile'], filters: SEALED } },
  report: { save: { defaultPath: 'report.pdf', filters: PDF } },
  validation: { save: { defaultPath: 'validation.pdf', filters: PDF } },
  list: { save: { defaultPath: 'candidates.xlsx', filters: SHEETS } },
  usage: { save: { defaultPath: 'usage.xlsx', filters: SHEETS } },
  log: { save: { defaultPath: 'audit-log.csv', filters: SHEETS.toReversed() } },
  case: { save: { defaultPath: 'case.likeness', filters: SEALED } },
  package: { save: { defaultPath: 'review-package.likeness', filters: SEALED } },
  review: { save: { defaultPath: 'review.likeness', filters: SEALED } },
  diagnostics: { save: { defaultPath: 'likeness-diagnostics.txt', filters: [{ name: 'Text', extensions: ['txt'] }] } },
  backup: { save: { defaultPath: 'backup.likeness', filters: SEALED } },
};

/** None if the dialog is dismissed. Nothing picked here joins the system's list of recent files. */
export async function askForPaths(page: WebContents, kind: Dialog): Promise<string[]> {
  const window = BrowserWindow.fromWebContents(page)!;
  const options = OPTIONS[kind];
  if ('open' in options) {
    return (
      await dialog.showOpenDialog(window, {
        ...options.open,
        properties: [...options.open.properties!, 'dontAddToRecent'],
      })
    ).filePaths;
  }
  const { filePath } = await dialog.showSaveDialog(window, {
    ...options.save,
    properties: ['showOverwriteConfirmation', 'createDirectory', 'dontAddToRecent'],
  });
  return filePath ? [filePath] : [];
}
