import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, globSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { beforeAll, describe, onTestFinished, test } from 'vitest';
import { draw, photoOf } from '../support/drawn.ts';
import { scratch } from '../support/files.ts';
import { asIfKilledThrice } from '../support/imports.ts';
import { pdfOf, zipOf } from '../support/media.ts';
import { has, ROOT } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { expect, modelOf } from '../support/window.ts';

const run = promisify(execFile);
const NOBODY = 65_534;
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** A site whose folders belong to a user who is not root, and who can reach the display. */
async function userSite() {
  const site = seededSite();
  site.put('id.png', await photoOf(2));
  site.put('report.pdf', '');
  // Each kind of file is read by another library, which is loaded only then.
  const still = (person) => draw([{ person }], { take: 1 });
  site.put('stills/2.png', await photoOf(2, 1));
  site.put('stills/scan.pdf', await pdfOf([await still(1).jpeg({ quality: 95 }).toBuffer()]));
  const ppm = Buffer.concat([Buffer.from('P6 192 160 255\n'), await still(3).raw().toBuffer()]);
  site.put('stills/more.zip', await zipOf({ '3.ppm': ppm }));
  const { env, folder } = site;
  env.HOME = folder;
  if (env.XAUTHORITY) env.XAUTHORITY = site.put('xauthority', readFileSync(env.XAUTHORITY));
  const own = [folder, env.LIKENESS_MODELS, dirname(env.LIKENESS_CATALOGUE)];
  if (user.uid) await run('chown', ['-R', `${NOBODY}:${NOBODY}`, ...own]);
  return { ...site, options: { ...user, env, cwd: folder } };
}

describe.runIf(has.electron && process.platform === 'linux')('the packaged app, unpacked elsewhere', () => {
  let app;

  beforeAll(async () => {
    const output = scratch();
    const args = ['run', 'package', '--', '--linux', 'tar.gz', `--config.directories.output=${output}`];
    await run('npm', args, { cwd: ROOT, env: { ...process.env, ELECTRON_BUILDER_COMPRESSION_LEVEL: '0' } });
    app = scratch();
    await run('tar', ['-xf', globSync(join(output, '*.tar.gz'))[0], '--strip-components=1', '-C', app]);
    rmSync(output, { recursive: true });
    for (const folder of [app, dirname(app)]) chmodSync(folder, 0o755);
    return () => rmSync(app, { recursive: true });
  }, 600_000);

  test('has its fuses set, its licences, and no link to where it was made', async () => {
    const [off, on] = ['0', '1'].map((state) => state.charCodeAt(0));
    expect(await getCurrentFuseWire(join(app, 'likeness'))).toMatchObject({
      [FuseV1Options.RunAsNode]: off,
      [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: off,
      [FuseV1Options.EnableNodeCliInspectArguments]: off,
      [FuseV1Options.GrantFileProtocolExtraPrivileges]: off,
      [FuseV1Options.OnlyLoadAppFromAsar]: on,
      [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: on,
    });
    const licences = readFileSync(join(app, 'resources', 'THIRD-PARTY-LICENCES.txt'), 'utf8');
    for (const name of ['react', 'sharp', 'onnxruntime-node']) expect(licences).toContain(`## ${name} - `);
    expect(existsSync(join(app, 'LICENSES.chromium.html'))).toBe(true);
    expect(globSync('**', { cwd: app, withFileTypes: true }).filter((each) => each.isSymbolicLink())).toEqual([]);
  });

  test("does the main job for a user who is not root, in Chromium's sandbox", async () => {
    const { folder, options } = await userSite();
    // The fuses shut out the inspector that Playwright's own launcher needs.
    const child = spawn(
      join(app, 'likeness'),
      ['--remote-debugging-port=0', '--disable-backgrounding-occluded-windows'],
      options,
    );
    const ended = once(child, 'exit');
    onTestFinished(async () => {
      child.kill();
      await ended;
    });
    const address = await new Promise<string>((resolve, reject) => {
      let said = '';
      createInterface(child.stderr).on('line', (line) => {
        said += `${line}\n`;
        if (line.includes('ws://')) resolve(line.split(' ').at(-1)!);
      });
      child.on('close', () => reject(new Error(said)));
    });
    const browser = await chromium.connectOverCDP(address);
    onTestFinished(() => browser.close());
    const [context] = browser.contexts();
    const { page, createCase, drop, candidates, complaints } = modelOf(
      context.pages()[0] ?? (await context.waitForEvent('page')),
      child,
    );

    await createCase('Packaged');
    await drop('ID photos', [join(folder, 'id.png')]);
    await expect(page.getByRole('img', { name: 'The ID photo searched with' })).toBeVisible();
    await drop('stills', [join(folder, 'stills')]);
    await expect(candidates).toHaveCount(3);
    await expect(candidates.first()).toContainText('2.png');
    await candidates.first().click();
    await page.keyboard.press('h');
    await expect(page.getByRole('figure', { name: 'Contributions of this spot' }).locator('rect')).toHaveCount(49);

    // A dropped path stands in for the system's dialog, which cannot be answered from here.
    await page.evaluate(() =>
      document.body.append(Object.assign(document.createElement('input'), { type: 'file', id: 'path' })),
    );
    const devtools = await context.newCDPSession(page);
    const { result } = await devtools.send('Runtime.evaluate', { expression: 'document.querySelector("#path")' });
    const writeReportTo = async (name) => {
      const path = join(folder, name);
      await devtools.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
      const reply = await page.evaluate(async () => {
        const { value: file } = await window.likeness.select([...document.querySelector('#path').files]);
        return window.likeness.call('writeReport', { caseId: 1, file, showAllFaces: true });
      });
      return [reply, readFileSync(path, 'latin1').slice(1, 4)];
    };
    expect(await writeReportTo('report.pdf')).toEqual([{ value: false }, 'PDF']);
    expect(await writeReportTo('id.png')).toEqual([{ error: expect.stringContaining('is not replaced') }, 'PNG']);
    expect(complaints).toEqual([]);
  });

  test('offers the command line with no display, and on TensorFlow', async () => {
    const { folder, options } = await userSite();
    delete options.env.DISPLAY;
    const cli = (...args) => run(join(app, 'likeness-cli'), args, options);
    const backend = has.tensorflow ? 'tfjs' : 'onnxruntime';
    const { stdout } = await cli('--json', '--backend', backend, 'search', 'id.png', 'stills');
    expect(JSON.parse(stdout).candidates).toHaveLength(3);
    expect(JSON.parse(stdout).candidates[0].file).toBe(join(folder, 'stills', '2.png'));
    await cli('export', 'list', '1', 'list.xlsx');
    expect(readFileSync(join(folder, 'list.xlsx'), 'latin1')).toContain('xl/workbook.xml');
    // It starts itself again to try a file.
    asIfKilledThrice(join(folder, 'home/workspace'), 1);
    expect(JSON.parse((await cli('--json', 'imports', 'resume', '1')).stdout).receipts).toMatchObject([{ faces: 1 }]);
    await expect(cli('search')).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining('missing required') });
  });
});
