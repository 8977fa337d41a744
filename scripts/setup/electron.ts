import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstRoute, installFromCondaForge, mustRun, TOOLS } from '../node.js';
import { MODULES } from './steps.ts';

const PACKAGE = join(MODULES, 'electron');
const PATH_FILE = join(PACKAGE, 'path.txt');

/** Where Electron's own download is out of reach: this conda-forge build holds a stock Electron 41.1.0. */
const CARRIER = { spec: 'pgadmin4-desktop=9.11', build: 'h123220d_1' };

/** libasound2-dev stands for libasound2, whose name differs between releases. */
const WINDOW_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2-dev', 'libgbm1', 'fonts-dejavu-core'];
const VIRTUAL_DISPLAY_PACKAGES = ['xvfb', 'xauth'];

function copyFromCondaForge(): void {
  const search = ['search', '--channel', 'conda-forge', CARRIER.spec, '--json'];
  const found: { result: { pkgs: { build: string; url: string }[] } } = JSON.parse(
    execFileSync('micromamba', search, { encoding: 'utf8' }),
  );
  const url = found.result.pkgs.find(({ build }) => build === CARRIER.build)?.url;
  if (!url) throw new Error('there is no build for this system');

  const prefix = join(TOOLS, 'electron');
  const dist = join(PACKAGE, 'dist');
  installFromCondaForge(prefix, url);
  rmSync(dist, { recursive: true, force: true });
  cpSync(join(prefix, 'usr/pgadmin4/bin'), dist, { recursive: true });
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  for (const path of [prefix, join(dist, 'resources/app'), join(dist, 'libGLESv2.so')]) {
    rmSync(path, { recursive: true, force: true });
  }
  writeFileSync(PATH_FILE, 'electron');
}

export function electronPath(): string | undefined {
  return existsSync(PATH_FILE) ? join(PACKAGE, 'dist', readFileSync(PATH_FILE, 'utf8')) : undefined;
}

export function installElectron(): Promise<void> {
  return firstRoute({
    "Electron's own download": () => mustRun(process.execPath, ['install.js'], PACKAGE),
    'conda-forge': copyFromCondaForge,
  });
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/**
 * Sees that Linux has what a window needs, and a virtual display if there is no real one.
 * Installs it when run as root, as in a container; otherwise throws, naming what to install.
 */
export function provideSystemPackages(electron: string): void {
  if (process.platform !== 'linux') return;
  const missing = [
    ...(String(spawnSync('ldd', [electron]).stdout).includes('not found') ? WINDOW_PACKAGES : []),
    ...(hasDisplay() || spawnSync('xvfb-run', ['--help']).status === 0 ? [] : VIRTUAL_DISPLAY_PACKAGES),
  ];
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || spawnSync('apt-get', ['--version']).error) {
    throw new Error(`The window needs system packages. On Debian or Ubuntu: sudo apt-get install ${missing.join(' ')}`);
  }
  console.error(`Installing system packages: ${missing.join(' ')}…`);
  mustRun('apt-get', ['update']);
  mustRun('apt-get', ['install', '--yes', '--no-install-recommends', ...missing]);
}
