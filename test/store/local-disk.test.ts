import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  linuxMounts,
  macMounts,
  requireLocalDisk,
  shareAmong,
  windowsShare,
} from '../../app/store/shared/local-disk.ts';
import { scratch } from '../support/files.ts';

// Only root can mount. Nothing is contacted: it is a disk in memory that bears a share's name.
test.runIf(process.platform === 'linux' && process.getuid?.() === 0)(
  'a folder on a share is refused, also through a link and before it exists',
  () => {
    const folder = scratch();
    const share = join(folder, 'unit share');
    mkdirSync(share);
    execFileSync('mount', ['-t', 'tmpfs', 'files.example:/cases', share]);
    onTestFinished(() => void execFileSync('umount', ['--lazy', share]));
    symlinkSync(share, join(folder, 'link'));

    for (const path of [share, join(share, 'new', 'workspace'), join(folder, 'link', 'new')])
      expect(() => requireLocalDisk(path)).toThrow(/network share \(files\.example:\/cases\).*--workspace/);
    expect(existsSync(join(share, 'new'))).toBe(false);
    for (const path of [folder, `${share} 2`]) expect(() => requireLocalDisk(path)).not.toThrow();
  },
);

const LINUX = String.raw`/dev/sda2 / ext4 rw,relatime 0 0
systemd-1 /home autofs rw 0 0
files:/home /home nfs4 rw,vers=4.2 0 0
/dev/sdb1 /home/ann/disk ext4 rw 0 0
//files/unit /mnt/unit\040cases cifs rw 0 0
gvfsd-fuse /run/user/1000/gvfs fuse.gvfsd-fuse rw 0 0
https://files.example/dav /mnt/dav fuse rw 0 0
/dev/sdc1:/dev/sdd1 /pool bcachefs rw 0 0
/dev/sde1 /media/stick fuseblk rw 0 0
`;

test.each([
  ['/home/ann/cases', 'files:/home'],
  ['/home/ann/disk/cases', undefined],
  ['/homework', undefined],
  ['/mnt/unit cases', '//files/unit'],
  ['/run/user/1000/gvfs/smb-share:server=files,share=unit', 'gvfsd-fuse'],
  ['/mnt/dav/cases', 'https://files.example/dav'],
  ['/pool/cases', undefined],
  ['/media/stick/cases', undefined],
])('on Linux, %s is on the share %s', (path, share) => {
  expect(shareAmong(linuxMounts(LINUX), path)).toBe(share);
});

const MAC = `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
/dev/disk4s1 on /Volumes/Stick (2) (exfat, local, nodev, nosuid, noowners)
//ann@files/Unit%20cases on /Volumes/Unit cases (smbfs, nodev, nosuid, mounted by ann)
`;

test.each([
  ['/Users/ann/cases', undefined],
  ['/Volumes/Stick (2)/cases', undefined],
  ['/Volumes/Unit cases/new', '//ann@files/Unit%20cases'],
])('on macOS, %s is on the share %s', (path, share) => {
  expect(shareAmong(macMounts(MAC), path)).toBe(share);
});

test.each([
  [String.raw`\\files\unit\cases`, String.raw`\\files\unit`],
  [String.raw`\\?\UNC\files\unit\cases`, String.raw`\\files\unit`],
  [String.raw`C:\cases`, undefined],
  [String.raw`\\?\C:\cases`, undefined],
  [String.raw`\\.\D:\cases`, undefined],
])('on Windows, %s is on the share %s', (path, share) => {
  expect(windowsShare(path)).toBe(share);
});
