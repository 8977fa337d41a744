import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { extractText } from 'unpdf';
import { expect, test } from 'vitest';
import { rowText } from '../../app/domain/search/outcome-wording.ts';
import { clockText } from '../../app/domain/shared/origin.ts';
import { boundOf, shownIn, zoneIn } from '../../app/domain/shared/times.ts';
import { draw } from '../support/drawn.ts';
import { converted, filmed } from '../support/media.ts';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { desk, LEAD } from '../support/team.ts';

function taken(person, take, time, zone?) {
  const exif = { DateTimeOriginal: `2024:03:01 ${time}`, ...(zone && { OffsetTimeOriginal: zone }) };
  return draw([{ person }], { take }).withExif({ IFD2: exif }).png().toBuffer();
}

test('a zone is taken as people type it, and an ambiguous one is refused', () => {
  expect(
    ['europe/berlin', 'America/New York', 'Asia/Kolkata', 'utc', '+01:00', 'UTC−3:30', 'GMT+0'].map(zoneIn),
  ).toEqual(['Europe/Berlin', 'America/New_York', 'Asia/Kolkata', 'UTC', 'UTC+1', 'UTC-3:30', 'UTC']);
  for (const typed of ['IST', 'Berlin', '+25', 'Mars/Base', 'local'])
    expect(() => zoneIn(typed)).toThrow('Europe/Berlin');
});

test('a time as it is shown, typed into a filter with or without its zone, finds its instant, also as clocks change', async () => {
  const aroundChanges = fc.tuple(
    fc.constantFrom(1_711_846_800, 1_729_990_800, 1_730_613_600),
    fc.integer({ min: -7200, max: 7200 }),
  );
  await fc.assert(
    fc.property(
      aroundChanges,
      fc.constantFrom('Europe/Berlin', 'America/New_York', 'UTC+5:45', 'UTC'),
      ([change, after], zone) => {
        const instant = change + after;
        const shown = shownIn(zone, `${clockText(1000 * instant)} UTC`);
        expect([boundOf(shown, 'first', zone).instant, boundOf(shown, 'last', zone).instant]).toEqual([
          instant,
          instant,
        ]);
        expect((['first', 'last'] as const).map((end) => boundOf(shown.slice(0, 19), end, zone).instant)).toContain(
          instant,
        );
      },
    ),
  );
});

test.runIf(has.ffmpeg)(
  'a photo and a clip of one moment show one time, and pass one filter, on a machine in another zone',
  async () => {
    const site = seededSite();
    site.env.TZ = 'America/New_York';
    site.put('in/photo.png', await taken(1, 1, '21:15:00', '+01:00'));
    const clip = site.put('clip.mp4', await filmed(1, () => [{ person: 2 }]));
    site.put('in/clip.mov', await converted(clip, '-c copy -metadata creation_time=2024-03-01T20:15:00Z', 'a.mov'));
    site.put(
      'id.png',
      await draw([{ person: 1 }])
        .png()
        .toBuffer(),
    );
    const times = async (from, to) =>
      (await site.json('search', 'id.png', 'in', '--recorded-from', from, '--recorded-to', to)).candidates.map(
        ({ recordedAt }) => recordedAt,
      );
    expect(await times('2024-03-01 21:00', '2024-03-01 21:30')).toEqual([
      '2024-03-01 21:15:00 +01:00',
      '2024-03-01 21:15:00 +01:00',
    ]);
    await site.json('case', 'set', 'Unfiled', '--zone', 'Asia/Tokyo');
    expect(await times('2024-03-01 21:00', '2024-03-01 21:30')).toEqual([]);
    expect(await times('2024-03-02', '2024-03-02')).toEqual([
      '2024-03-02 05:15:00 +09:00',
      '2024-03-02 05:15:00 +09:00',
    ]);
  },
);

async function withCameras() {
  const made = desk();
  const { solo, site, pick, searchedCase } = made;
  const found = await searchedCase(solo);
  async function add(details, files) {
    const selection = pick(...Object.entries(files).map(([name, bytes]) => site.put(name, bytes)));
    const importId = await solo('importFiles', { galleryId: found.stills, files: selection, details });
    return importId;
  }
  return { ...made, ...found, add };
}

test('a gallery is ordered by instants, and a disputed clock offset corrects nothing', async () => {
  const { solo, caseId, stills, list, add } = await withCameras();
  await solo('setCaseDetails', { caseId, reference: '', purpose: '', retainUntil: null, zone: 'Europe/Berlin' });
  const disputed = await taken(32, 1, '21:20:00');
  await add(
    { clockOffset: '0' },
    { 'b.png': await taken(30, 1, '20:15:00', '+00:00'), 'a.png': await taken(31, 1, '21:10:00') },
  );
  await add({ clockOffset: '-1h' }, { 'c.png': disputed });
  const passing = async (filter) =>
    (await list(filter))
      .map(({ face }) => face.file.at(-5))
      .toSorted()
      .join('');
  const ordered = async () =>
    (await solo('listGalleryFaces', { galleryId: stills, byTime: true, offset: 0, limit: 3 }))
      .map(({ file }) => file.at(-5))
      .join('');
  expect([await ordered(), await passing({ correctedTo: '2024-03-01 21:10' })]).toEqual(['cab', 'ac']);
  await add({ clockOffset: '+1h' }, { 'd.png': disputed });
  expect([
    await ordered(),
    await passing({ correctedFrom: '2024-03-01' }),
    await passing({ recordedFrom: '2024-03-01 21:15' }),
  ]).toEqual(['abc', 'ab', 'bc']);
});

test('each camera’s sightings have a row of their own, timed by its corrected clock, and the report has them all', async () => {
  const { solo, site, pick, caseId, searchId, list, add } = await withCameras();
  await add(
    { exhibit: 'A', camera: 'Door', clockOffset: '-48m30s' },
    { 'door 1.png': await taken(40, 2, '21:57:00'), 'door 2.png': await taken(40, 3, '21:57:20') },
  );
  const importId = await add(
    { exhibit: 'B', camera: 'Till', clockOffset: '0' },
    { 'till.png': await taken(40, 4, '21:00:00') },
  );
  const rows = async () => (await list({ grouped: true })).filter(({ face }) => face.takenAt);
  const [door, till] = (await rows()).toSorted((p, q) => p.face.file.localeCompare(q.face.file));
  expect([rowText(door), rowText(till)]).toEqual([
    expect.stringMatching(/camera Door · 2 frames, corrected 2024-03-01 21:08:30 to 2024-03-01 21:08:50$/),
    expect.stringMatching(/camera Till$/),
  ]);

  await solo('judge', { searchId, faceId: door.face.id, ...LEAD });
  await solo('writeReport', { caseId, showAllFaces: false, file: pick('report.pdf') });
  const { text } = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), {
    mergePages: true,
  });
  const [beforeFiles] = text.replaceAll(/\s+/g, ' ').split(/The case’s \d+ files/);
  for (const part of ['door 1.png', 'door 2.png', 'camera Till']) expect(beforeFiles).toContain(part);

  await solo('setProvenance', { importId, provenance: { exhibit: 'a', camera: 'DOOR', clockOffset: '-48m30s' } });
  expect(await rows()).toMatchObject([{ others: 2 }]);
});
