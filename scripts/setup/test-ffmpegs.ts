// The builds of ffmpeg that the long tests run besides the system's.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { installFromCondaForge, TOOLS } from '../node.js';
import { once } from './steps.ts';

function build(version: string) {
  const prefix = join(TOOLS, `ffmpeg-${version}`);
  return { version, prefix, programs: join(prefix, 'bin') };
}

export const TEST_FFMPEGS = { tooOld: build('4.4'), oldest: build('5.1'), newest: build('9') };

/** Those of the oldest and the newest that the system's own is not. The other tests run on that one. */
export function otherFfmpegVersions(): string[] {
  const own = spawnSync('ffmpeg', ['-version'], { encoding: 'utf8' }).stdout ?? '';
  const versions = [TEST_FFMPEGS.oldest.version, TEST_FFMPEGS.newest.version];
  return versions.filter((version) => !own.startsWith(`ffmpeg version ${version}.`));
}

export async function provideTestFfmpegs(): Promise<void> {
  for (const { version, prefix, programs } of Object.values(TEST_FFMPEGS)) {
    await once({
      title: `Fetching ffmpeg ${version}`,
      stamp: join(prefix, '.complete'),
      results: () => ['ffmpeg', 'ffprobe'].map((name) => join(programs, name)),
      work: () => installFromCondaForge(prefix, `ffmpeg=${version}`),
    });
  }
}
