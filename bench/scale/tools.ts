// Timing the two interfaces.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import type { Input, Method, Results } from '../../app/contract/index.ts';
import { ROOT } from '../../scripts/node.js';
import { electronPath } from '../../scripts/setup/electron.ts';
import { hasDisplay } from '../../scripts/setup/system.ts';
import { DATA, scratch } from '../places.ts';

export const ID_PHOTO = join(DATA, 'london/neutral_front/001_03.jpg');
export const PASSPHRASE = 'a passphrase for timing';

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return Number((performance.now() - start).toFixed(1));
}

export function quantileOf(values: number[], share = 0.5): number {
  return values.toSorted((p, q) => p - q)[Math.round(share * (values.length - 1))]!;
}

export function likeness(workspace: string, ...args: string[]): any {
  const env = { ...process.env, LIKENESS_PASSPHRASE: PASSPHRASE };
  const command = [join(ROOT, 'bin/likeness'), '--workspace', workspace, '--json', ...args];
  return JSON.parse(
    execFileSync(process.execPath, command, { env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity }),
  );
}

export async function openWindow(workspace: string) {
  if (!hasDisplay()) throw new Error('This benchmark opens the window. Without a display, put "xvfb-run" before it.');
  const args = [
    ROOT,
    `--workspace=${workspace}`,
    `--user-data-dir=${scratch()}`,
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const app = await _electron.launch({ executablePath: electronPath(), args });
  const page = await app.firstWindow();
  page.setDefaultTimeout(120_000);
  return {
    app,
    page,
    /** As the page itself calls. */
    call: async <M extends Method>(method: M, input: Input<M>): Promise<Results[M]> => {
      const reply: any = await page.evaluate(`likeness.call(...${JSON.stringify([method, input])})`);
      if ('error' in reply) throw new Error(reply.error);
      return reply.value;
    },
    /** Answers the next file dialog with a path. */
    answer: (path: string) =>
      app.evaluate(
        ({ dialog }, filePath) =>
          void Object.assign(dialog, { showOpenDialog: async () => ({ filePaths: [filePath] }) }),
        path,
      ),
    async pick(path: string): Promise<string> {
      await this.answer(path);
      return page.evaluate("likeness.browse('files').then((reply) => reply.value)");
    },
    /** How long the page waits for what a click on a gallery asks for. */
    clickWait: (galleryId: number): Promise<number> =>
      page.evaluate(`(async (start = performance.now()) => {
        await likeness.call('listGalleryFaces', { galleryId: ${galleryId}, offset: 0, limit: 100 });
        return performance.now() - start;
      })()`),
    /** Of all its processes, with what they share counted in each. */
    megabytes: () =>
      app.evaluate(({ app: own }) =>
        Math.round(own.getAppMetrics().reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1000),
      ),
  };
}
