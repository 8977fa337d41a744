// SQLite's write-ahead log needs memory that its processes share, and staging files are cleared by process id. Neither
// holds between machines, so a workspace must be on this machine's own disk.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

export interface Mount {
  folder: string;
  source: string;
  isShare: boolean;
}

/** As in `server:/export`, `//server/share` and `https://server`. */
const NAMES_A_SERVER = /^(\/\/|[^/]+:)/;
/** Linux's shared file systems whose source need not name a server. GNOME and KDE put shares under gvfsd and kio. */
const SHARED_TYPE =
  /^(nfs4?|cifs|smb3|afs|ceph|lustre|gpfs|beegfs|gfs2|ocfs2|vboxsf|prl_fs|fuse\.(sshfs|rclone|s3fs|gcsfuse|ceph-fuse|smbnetfs|gvfsd-fuse|kio-fuse|vmhgfs-fuse))$/;

/** @param table as in /proc/self/mounts, which writes a space in a name as \040 */
export function linuxMounts(table: string): Mount[] {
  return table.split('\n').flatMap((line) => {
    const [source = '', folder, type = ''] = line
      .split(' ')
      .map((field) => field.replaceAll(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8))));
    return folder ? { folder, source, isShare: NAMES_A_SERVER.test(source) || SHARED_TYPE.test(type) } : [];
  });
}

/** @param table as `mount` prints it, with the flag `local` on the machine's own disks */
export function macMounts(table: string): Mount[] {
  return Array.from(table.matchAll(/^(.+?) on (\/.*) \((.*)\)$/gm), ([, source = '', folder = '', flags = '']) => ({
    folder,
    source,
    isShare: !flags.split(', ').includes('local'),
  }));
}

/** The share that holds a path with no links in it, if one does. */
export function shareAmong(mounts: Mount[], path: string): string | undefined {
  const around = mounts.filter(({ folder }) => folder === '/' || `${path}/`.startsWith(`${folder}/`));
  // Of two mounts on one folder, the later hides the earlier.
  const innermost = around.toSorted((p, q) => p.folder.length - q.folder.length).at(-1);
  return innermost?.isShare ? innermost.source : undefined;
}

/** The share in `\\server\share\…` or `\\?\UNC\server\share\…`. Other paths that begin with `\\?\` or `\\.\` are local. */
export function windowsShare(path: string): string | undefined {
  const share = /^\\\\(?:[?.]\\UNC\\|(?![?.]\\))([^\\]+\\[^\\]+)/i.exec(path)?.[1];
  return share && `\\\\${share}`;
}

/** Where the folder is or would be made. The system's own call follows links, and on Windows also mapped drives. */
function realPlaceOf(path: string): string {
  if (!existsSync(path)) return dirname(path) === path ? path : realPlaceOf(dirname(path));
  try {
    return realpathSync.native(path);
  } catch {
    // Windows cannot resolve a drive that bypasses its volume manager, as some RAM disks do.
    return path;
  }
}

function shareOf(path: string): string | undefined {
  if (process.platform === 'win32') return windowsShare(path);
  const mounts =
    process.platform === 'darwin'
      ? macMounts(execFileSync('/sbin/mount', { encoding: 'utf8' }))
      : linuxMounts(readFileSync('/proc/self/mounts', 'utf8'));
  return shareAmong(mounts, path);
}

/** Fails if the folder, which need not exist yet, is on a network share. */
export function requireLocalDisk(folder: string): void {
  const share = shareOf(realPlaceOf(resolve(folder)));
  if (!share) return;
  throw new Error(
    `${folder} is on a network share (${share}), where a workspace can be corrupted. Move the folder to a disk of this computer, or choose one there, and name it with --workspace or LIKENESS_WORKSPACE. Backups and exports may go on the share.`,
  );
}
