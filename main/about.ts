import { join } from 'node:path';
import { app } from 'electron/main';
import { LEAD_ONLY } from '../app/contract/index.ts';

export const ICON = join(import.meta.dirname, 'icon.png');

export function describeApp(): void {
  app.setAboutPanelOptions({
    applicationName: app.name,
    applicationVersion: app.getVersion(),
    copyright: `${LEAD_ONLY}\n\nThe code is under the Apache License 2.0.\nEach model has a licence of its own.`,
    iconPath: ICON,
  });
}
