// What Likeness needs of Linux itself, as Debian's packages.
import { spawnSync } from 'node:child_process';
import { outputOf } from '../node.js';

interface SystemPart {
  purpose: string;
  packages: string[];
  isThere: () => boolean;
}

const runs = (command: string, option: string): boolean => spawnSync(command, [option]).status === 0;

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

export const WINDOW: SystemPart = {
  purpose: 'The window',
  // libasound2-dev stands for libasound2, whose name differs between releases.
  packages: ['libgtk-3-0', 'libnss3', 'libasound2-dev', 'libgbm1', 'fonts-dejavu-core'],
  isThere() {
    const { error, stdout } = spawnSync('/sbin/ldconfig', ['--print-cache'], { encoding: 'utf8' });
    // A system that keeps no such list is given the benefit of the doubt.
    return Boolean(error) || ['gtk-3', 'nss3', 'asound', 'gbm'].every((library) => stdout.includes(`lib${library}.so`));
  },
};

export const VIRTUAL_DISPLAY: SystemPart = {
  purpose: 'Testing the window without a display',
  packages: ['xvfb', 'xauth'],
  isThere: () => hasDisplay() || runs('xvfb-run', '--help'),
};

export const FFMPEG: SystemPart = {
  purpose: 'Video',
  packages: ['ffmpeg'],
  isThere: () => runs('ffmpeg', '-version') && runs('ffprobe', '-version'),
};

/** electron-builder would download its own. */
export const SEVEN_ZIP: SystemPart & { program: string } = {
  purpose: 'Making an archive without a download',
  packages: ['p7zip-full'],
  program: '/usr/bin/7za',
  isThere: () => runs(SEVEN_ZIP.program, 'i'),
};

export const SYSTEMD: SystemPart = {
  purpose: "Testing the server's systemd unit",
  packages: ['systemd'],
  isThere: () => runs('systemd-analyze', '--version'),
};

/** With it, tests see every connection that Likeness opens. */
export const STRACE: SystemPart = {
  purpose: 'Testing that no connection is opened',
  packages: ['strace'],
  isThere: () => runs('strace', '--version'),
};

/**
 * Installs the parts that are missing when run as root, as in a container; otherwise says how to.
 * @returns the parts that are still missing
 */
export async function provideSystemParts(parts: SystemPart[]): Promise<SystemPart[]> {
  const missing = process.platform === 'linux' ? parts.filter(({ isThere }) => !isThere()) : [];
  if (missing.length === 0) return [];
  if (process.getuid?.() !== 0 || !runs('apt-get', '--version')) {
    for (const { purpose, packages } of missing) {
      console.error(
        `${purpose} needs system packages. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`,
      );
    }
    return missing;
  }
  const packages = missing.flatMap((part) => part.packages);
  console.error(`Installing system packages: ${packages.join(' ')}…`);
  await outputOf('apt-get', ['update']);
  await outputOf('apt-get', ['install', '--yes', '--no-install-recommends', ...packages]);
  return missing.filter(({ isThere }) => !isThere());
}
