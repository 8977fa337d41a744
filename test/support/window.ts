// A page model of the real Electron app.
import { join } from 'node:path';
import { _electron, expect as playwrightExpect, type Page } from '@playwright/test';
import axe from 'axe-core';
import { expect as vitestExpect, onTestFinished } from 'vitest';
import { ELECTRON, ROOT } from './real.ts';

const SHOTS = process.env.LIKENESS_TEST_SCREENSHOTS;

export const expect = playwrightExpect.configure({ timeout: 30_000 });

export function modelOf(page: Page, process) {
  const complaints: string[] = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  process.stderr.on('data', (text) => /GLib-GObject|Error:/.test(text) && complaints.push(String(text)));

  const button = (name) => page.getByRole('button', { name });
  return {
    page,
    button,
    complaints,
    candidates: page.getByRole('listbox', { name: 'Candidates' }).getByRole('option'),
    outcome: page.getByRole('status'),
    imports: page.getByRole('region', { name: 'Imports' }),
    dialog: page.getByRole('dialog'),

    async createCase(name) {
      await page.getByLabel('Name of a new case').fill(name);
      await page.keyboard.press('Enter');
      await button('New search').waitFor();
    },

    /** Drags files in through the browser's own input, as the system would. */
    async drop(images, files) {
      const { x, y, width, height } = (await page.getByRole('region', { name: `Drop ${images} here` }).boundingBox())!;
      const devtools = await page.context().newCDPSession(page);
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
        await devtools.send('Input.dispatchDragEvent', {
          type,
          x: x + width / 2,
          y: y + height / 2,
          data: { items: [], files, dragOperationsMask: 1 },
        });
      }
    },

    /** Has axe check the screen in both themes, and saves each at 1280×720, and at 4K, if that is asked for. */
    async inspect(name) {
      await page.setViewportSize({ width: 1280, height: 720 });
      await page.evaluate(axe.source);
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
        await page.evaluate(
          'Promise.allSettled(document.getAnimations().filter((each) => each instanceof CSSTransition).map((each) => each.finished))',
        );
        // A theme changes only colours, so the other rules run once.
        const only = colorScheme === 'dark' && { runOnly: ['color-contrast', 'link-in-text-block'] };
        const options = JSON.stringify({ preload: false, resultTypes: ['violations'], ...only });
        const { violations }: any = await page.evaluate(`axe.run(${options})`);
        const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
        const faults = serious.map(
          ({ id, nodes }) => `${name}, ${colorScheme}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
        );
        vitestExpect.soft(faults).toEqual([]);
        if (!SHOTS) continue;
        await page.waitForTimeout(500);
        await page.screenshot({ path: join(SHOTS, `${name}-${colorScheme}.png`) });
        await page.setViewportSize({ width: 3840, height: 2160 });
        await page.waitForTimeout(400);
        await page.screenshot({ path: join(SHOTS, `${name}-${colorScheme}-4k.png`) });
        await page.setViewportSize({ width: 1280, height: 720 });
      }
    },
  };
}

/** The first start on a computer that has had no Likeness, as one person alone. */
export async function launchAlone(site) {
  const window = await launch(site);
  await window.button('On this computer').click();
  return window;
}

export async function launch({ env, folder }, executablePath = ELECTRON) {
  const root = process.getuid?.() === 0;
  const args = [ROOT, `--user-data-dir=${join(folder, 'electron')}`, ...(root ? ['--no-sandbox'] : [])];
  const app = await _electron.launch({ executablePath, args, env });
  onTestFinished(() => app.close().catch(() => {}));
  return {
    ...modelOf(await app.firstWindow(), app.process()),
    app,

    /** The system's file dialog cannot be driven, so its answer is set beforehand. */
    answerDialog: (filePaths) =>
      app.evaluate(
        ({ dialog }, paths) =>
          void Object.assign(dialog, {
            showOpenDialog: async () => ({ canceled: false, filePaths: paths }),
            showSaveDialog: async () => ({ canceled: false, filePath: paths[0] }),
          }),
        filePaths,
      ),
  };
}
