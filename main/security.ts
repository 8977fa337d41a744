import { app, session, type Session } from 'electron/main';
import { ORIGIN } from '../app/contract/index.ts';

export function forbidNavigation(): void {
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}

/** A session that lives in memory, so that no picture reaches a disk cache, and that can reach nothing but the app. */
export function sealedSession(): Session {
  const sealed = session.fromPartition('likeness');
  sealed.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  sealed.setPermissionCheckHandler(() => false);
  sealed.webRequest.onBeforeRequest(({ url }, decide) => decide({ cancel: !url.startsWith(`${ORIGIN}/`) }));
  sealed.on('will-download', (event) => event.preventDefault());
  // The spell checker would download dictionaries.
  for (const each of [sealed, session.defaultSession]) {
    each.setSpellCheckerEnabled(false);
    each.setSpellCheckerLanguages([]);
  }
  return sealed;
}
