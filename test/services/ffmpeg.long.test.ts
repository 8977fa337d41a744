import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { retryImport } from '../../app/services/imports/undo.ts';
import { TEST_FFMPEGS } from '../../scripts/setup/test-ffmpegs.ts';
import { openCase, statuses } from '../support/imports.ts';
import { filmed } from '../support/media.ts';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';

const { tooOld, newest } = TEST_FFMPEGS;

test.runIf(has.ffmpeg && existsSync(tooOld.programs))(
  'an ffmpeg that is too old is named as the cause, and a retry with the newest reads the video',
  async () => {
    const site = seededSite();
    site.env.LIKENESS_FFMPEG = tooOld.programs;
    const { bring, receipts } = openCase(site);
    const [{ id, status, reason }] = await bring([site.put('a.mp4', await filmed(1, () => [{ person: 1 }]))]);
    expect([status, reason]).toEqual(['unreadable', expect.stringMatching(/5\.1 or later.* is 4\.4.*too old/)]);
    expect(reason).not.toContain('export it again');

    site.env.LIKENESS_FFMPEG = newest.programs;
    const { run } = site.open();
    await run(retryImport, { importId: id });
    expect(statuses(receipts(id))).toEqual(['a.mp4 ok']);
  },
);
