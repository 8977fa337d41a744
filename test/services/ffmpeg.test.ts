// Where the fault is ffmpeg's, the receipt must not blame the recording.
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { programAt } from '../../app/imaging/video/programs.ts';
import { put, scratch } from '../support/files.ts';
import { openCase } from '../support/imports.ts';
import { filmed } from '../support/media.ts';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';

describe.runIf(has.ffmpeg && process.platform !== 'win32')('ffmpeg', () => {
  test("is found in a package manager's folder that is not on the path, as when Finder starts the app", () => {
    const system = scratch();
    const homebrew = scratch();
    const brewed = put(homebrew, 'ffmpeg', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PATH', [system, scratch()].join(delimiter));
    expect(programAt(undefined, 'ffmpeg', [homebrew])).toBe(brewed);
    const own = put(system, 'ffmpeg', '');
    expect(programAt(undefined, 'ffmpeg', [homebrew])).toBe(own);
  });

  test.each([
    ['is missing beside ffprobe', undefined, 'which was not found'],
    ['has lost a library', 'echo "libx265.so: cannot open" >&2; exit 127', 'does not start (libx265.so: cannot open)'],
    [
      'lacks an option',
      'for word; do shift; set -- "$@" "$(printf %s "$word" | sed s/fps_mode/gone/)"; done; exec ffmpeg "$@"',
      'ffmpeg lacks something that it takes to decode this video.',
    ],
  ])('is named as the cause where it %s', async (_, script, cause) => {
    const site = seededSite();
    for (const [name, line] of Object.entries({ ffprobe: 'exec ffprobe "$@"', ffmpeg: script }))
      if (line) chmodSync(site.put(`programs/${name}`, `#!/bin/sh\n${line}\n`), 0o755);
    site.env.LIKENESS_FFMPEG = join(site.folder, 'programs');
    const [{ status, reason }] = await openCase(site).bring([site.put('a.mp4', await filmed(1, () => []))]);
    expect([status, reason]).toEqual(['unreadable', expect.stringContaining(cause)]);
    expect(reason).not.toContain('export it again');
  });
});
