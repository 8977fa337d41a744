import { BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent, type OpenDialogOptions } from 'electron/main';
import { z } from 'zod';
import { SELECTION } from '../app/contract/calls.ts';
import { DIALOGS, messageOf, ORIGIN, type Dialog, type Reply } from '../app/contract/index.ts';
import type { Supervisor } from './supervisor.ts';

const DIALOG_OPTIONS: Record<Dialog, OpenDialogOptions> = {
  files: { title: 'Add images', properties: ['openFile', 'multiSelections', 'dontAddToRecent'] },
  folders: { title: 'Add folders', properties: ['openDirectory', 'multiSelections', 'dontAddToRecent'] },
  people: { title: 'Choose the folder with a subfolder for each person', properties: ['openDirectory'] },
  sheet: {
    title: 'Choose the sheet of pairs',
    properties: ['openFile', 'dontAddToRecent'],
    filters: [{ name: 'CSV or XLSX', extensions: ['csv', 'tsv', 'txt', 'xlsx'] }],
  },
  models: { title: 'Choose the folder with the model files', properties: ['openDirectory'] },
};

function handle(channel: string, answer: (event: IpcMainInvokeEvent, ...args: unknown[]) => unknown): void {
  ipcMain.handle(channel, async (event, ...args): Promise<Reply<unknown>> => {
    try {
      if (event.senderFrame?.origin !== ORIGIN) throw new Error('This page may not call Likeness.');
      return { value: await answer(event, ...args) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  });
}

export function answerWindow({ engine, apart }: Supervisor): void {
  handle('call', (_, method, input) => (method === 'runRetraining' ? apart : engine().call)(method, input));
  handle('select', (_, selection) => engine().select(SELECTION.parse(selection)));
  handle('browse', async ({ sender }, kind) => {
    const options = DIALOG_OPTIONS[z.enum(DIALOGS).parse(kind)];
    const { canceled, filePaths } = await dialog.showOpenDialog(BrowserWindow.fromWebContents(sender)!, options);
    return canceled ? null : engine().select({ paths: filePaths });
  });
}
