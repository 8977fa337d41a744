// Runs sandboxed, so it is CommonJS and can load nothing but Electron.
import type { Bridge } from '../app/contract/index.ts' with { 'resolution-mode': 'import' };

const { contextBridge, ipcRenderer, webUtils }: typeof Electron.Renderer = require('electron');

const bridge: Bridge = {
  call: (method, input) => ipcRenderer.invoke('call', method, input),
  browse: (dialog) => ipcRenderer.invoke('browse', dialog),
  recentCases: (opened) => ipcRenderer.invoke('recentCases', opened),
  logFailure: (failure) => ipcRenderer.invoke('logFailure', failure),
  saveDiagnostics: () => ipcRenderer.invoke('saveDiagnostics'),

  whereabouts: () => ipcRenderer.invoke('whereabouts'),
  leavePlace: () => ipcRenderer.invoke('leavePlace'),
  askServer: (typed) => ipcRenderer.invoke('askServer', typed),
  moveTo: (place) => ipcRenderer.invoke('moveTo', place),

  watch(onActivity) {
    ipcRenderer.removeAllListeners('activity').on('activity', (_, activity) => onActivity(activity));
    return ipcRenderer.invoke('watch');
  },

  showMenus(menus, onChoice) {
    ipcRenderer.removeAllListeners('menu').on('menu', (_, id: string) => onChoice(id));
    return ipcRenderer.invoke('showMenus', menus);
  },
  async select(files) {
    const paths = files.map((file) => webUtils.getPathForFile(file));
    const pathless = files.filter((_, i) => !paths[i]);
    const images = await Promise.all(pathless.map(async (file) => ({ name: file.name, bytes: await file.bytes() })));
    return ipcRenderer.invoke('select', { paths: paths.filter(Boolean), images });
  },
};

contextBridge.exposeInMainWorld('likeness', bridge);
