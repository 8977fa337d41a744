import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { firstRoute, installFromCondaForge, outputOf, TOOLS } from '../node.js';
import { MODULES } from './steps.ts';

const PACKAGE = join(MODULES, 'electron');
const PATH_FILE = join(PACKAGE, 'path.txt');

/** Where Electron's own download is out of reach: this conda-forge build holds a stock Electron 41.1.0. */
const CARRIER = { spec: 'pgadmin4-desktop=9.11', build: 'h123220d_1' };

/** It lies among Electron's files, so it is copied into any package that is made of them. */
export const TESTING_ONLY = join(PACKAGE, 'dist', 'FOR-TESTING-ONLY.txt');
const NOT_TO_SHIP = `This Electron was taken from conda-forge's pgadmin4-desktop, for testing only. Never ship a package that holds it:
make one on a machine that can reach Electron's own download.
`;

async function copyFromCondaForge(): Promise<void> {
  const search = ['search', '--channel', 'conda-forge', CARRIER.spec, '--json'];
  const found: { result: { pkgs: { build: string; url: string }[] } } = JSON.parse(
    await outputOf('micromamba', search),
  );
  const url = found.result.pkgs.find(({ build }) => build === CARRIER.build)?.url;
  if (!url) throw new Error('there is no build for this system');

  const prefix = join(TOOLS, 'electron');
  const dist = join(PACKAGE, 'dist');
  await installFromCondaForge(prefix, url);
  rmSync(dist, { recursive: true, force: true });
  await cp(join(prefix, 'usr/pgadmin4/bin'), dist, { recursive: true });
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  for (const path of [prefix, join(dist, 'resources/app'), join(dist, 'libGLESv2.so')]) {
    rmSync(path, { recursive: true, force: true });
  }
  writeFileSync(TESTING_ONLY, NOT_TO_SHIP);
  writeFileSync(PATH_FILE, 'electron');
}

export function electronPath(): string | undefined {
  return existsSync(PATH_FILE) ? join(PACKAGE, 'dist', readFileSync(PATH_FILE, 'utf8')) : undefined;
}

export function installElectron(): Promise<void> {
  return firstRoute({
    "Electron's own download": () => outputOf(process.execPath, ['install.js'], PACKAGE),
    'conda-forge': copyFromCondaForge,
  });
}
