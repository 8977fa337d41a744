// The utility process that holds the workbench, so that neither slow work nor a crash in native code reaches the window.
import { createBirpc } from 'birpc';
import { net } from 'electron/utility';
import { replyOf } from '../../app/contract/index.ts';
import { resolveSettings } from '../../app/services/shared/settings.ts';
import { openWorkbench } from '../../app/services/workbench.ts';
import { engineApi, type EngineApi, type RemoteEngine } from './handlers.ts';

let api: EngineApi | undefined;

/** Opened by the first call, so that a workspace that cannot be opened answers each call with the reason. */
function open(): EngineApi {
  // Chromium's fetch follows the system's proxy and certificates.
  return (api ??= engineApi(openWorkbench(resolveSettings(JSON.parse(process.argv[2]!))), (url, init) =>
    net.fetch(url, init),
  ));
}

createBirpc<object, RemoteEngine>(
  {
    call: (...args) => replyOf(() => open().call(...args)),
    select: (...args) => open().select(...args),
    picture: (...args) => open().picture(...args),
  },
  {
    post: (message) => process.parentPort.postMessage(message),
    on: (receive) => process.parentPort.on('message', ({ data }) => receive(data)),
  },
);
