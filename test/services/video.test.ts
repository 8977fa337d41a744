import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, globSync, readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { extractText } from 'unpdf';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scoreOf } from '../../app/domain/faces/embeddings.ts';
import { decode } from '../../app/imaging/decode.ts';
import { framesOf } from '../../app/imaging/video/frames.ts';
import { probeVideo } from '../../app/imaging/video/probe.ts';
import { programAt } from '../../app/imaging/video/programs.ts';
import { listTrackFrames } from '../../app/services/cases/pictures.ts';
import { replay } from '../../app/services/handover/replay.ts';
import { createImport } from '../../app/services/imports/create.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { searchFiles, searchGallery } from '../../app/services/imports/search-files.ts';
import { retryImport } from '../../app/services/imports/undo.ts';
import { embeddingsOf } from '../../app/services/models/embeddings.ts';
import { photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase, statuses } from '../support/imports.ts';
import { asDav, converted, filmed, RATE } from '../support/media.ts';
import { has } from '../support/real.ts';
import { seededSite } from '../support/site.ts';
import { desk, LEAD, PASSWORD } from '../support/team.ts';

/** Person 1 walks through, nobody is there for a while, and then 2 and 3 stand side by side. */
function scene(t) {
  if (t >= 1 && t < 3) return [{ person: 1, x: Math.round(60 * t) }];
  return t >= 8 && t < 10
    ? [
        { person: 2, x: 16 },
        { person: 3, x: 224 },
      ]
    : [];
}

const spans = (faces) => faces.map(({ track }) => [track.firstSeen, track.lastSeen].map(Math.round));
const TRACKS = [
  [1, 3],
  [8, 10],
  [8, 10],
];
const FAST = '-preset ultrafast -crf 14 -g 12';

async function samplesOf(bytes) {
  const path = put(scratch(), 'video', bytes);
  const video: any = await probeVideo(undefined, path);
  const footage = { ffmpeg: undefined, path, video, stream: video.streams[0] };
  return (await Array.fromAsync(framesOf(footage, { start: 0, end: Infinity }))).flatMap(({ frame }) => frame ?? []);
}

describe.runIf(has.ffmpeg)('videos', () => {
  let film;
  beforeAll(async () => void (film = await filmed(11, scene)));

  test.runIf(process.env.LIKENESS_TEST_FFMPEG)('are decoded by the ffmpeg that this run is for', () => {
    for (const name of ['ffmpeg', 'ffprobe'] as const)
      expect(execFileSync(programAt(undefined, name), ['-version'], { encoding: 'utf8' })).toContain(
        `${name} version ${process.env.LIKENESS_TEST_FFMPEG}.`,
      );
  });

  test('each container and codec gives one track a person, and a chosen part the same frames as the whole', async () => {
    const saved = {
      'a.mp4': '-c copy',
      'a.mkv': '-c copy',
      'a.mov': '-c copy',
      'a.avi': '-c:v mpeg4 -bf 2 -q 2',
      'b.avi': '-c:v libx264 -preset superfast -crf 14 -g 12',
      'a.asf': '-c:v wmv2 -q 2',
      'a.ts': '-c copy',
      'a.flv': '-c copy',
      'a.webm': '-c:v libvpx -deadline realtime -cpu-used 16 -b:v 1M -g 12',
      'b.mp4': '-c copy -movflags frag_keyframe+empty_moov',
      'a.h264': '-c copy',
      'a.hevc': `${FAST} -x265-params log-level=none`,
    };
    const whole = openCase();
    const part = openCase();
    for (const [name, options] of Object.entries(saved)) {
      // Known by its content, whatever it is called.
      const path = whole.site.put(`${name}.jpg`, await converted(film, options, name));
      const [[all], [some]] = await Promise.all([
        whole.bring([path]),
        part.bring([path], { from: '0:07', to: '10.5' }),
      ]);
      expect([name, all.status, all.faces, some.faces]).toEqual([name, 'ok', 3, 2]);
      expect(all.reason ?? '').not.toMatch(/decoded|damage/);
      expect(some.reason).toContain('Only the chosen part was searched, 0:07 to');
      const faces = whole.faces().slice(-3);
      expect([name, spans(faces)]).toEqual([name, TRACKS]);
      expect(
        part
          .faces()
          .slice(-2)
          .map(({ track, picture }) => [name, track, picture]),
      ).toEqual(faces.slice(1).map(({ track, picture }) => [name, track, picture]));
      for (const { track, takenAt } of faces)
        expect([Math.abs(track.frame - RATE * track.seconds) < 2.1, takenAt]).toEqual([true, null]);
    }
  });

  test('a time-lapse is searched wherever its picture jumps, in whole and in part, and says how much', async () => {
    // Six seconds with nobody, and then another person in every second frame.
    const person = (t) => (t < 6 || t >= 9 ? [] : [{ person: Math.floor((RATE * t) / 2 + 0.01), x: 64 }]);
    for (const name of ['lapse.mp4', 'lapse.ts']) {
      const whole = openCase();
      const part = openCase();
      const path = whole.site.put(name, await filmed(10, person, `-pix_fmt yuv420p -c:v libx264 ${FAST}`, name));
      const [[receipt]] = await Promise.all([whole.bring([path]), part.bring([path], { from: '0:07' })]);
      expect(receipt).toMatchObject({ status: 'ok', reason: '39 of 120 frames were searched (33%).' });
      const sightings = (faces) => faces.reduce((sum, { track }) => sum + track.sightings, 0);
      expect([sightings(whole.faces()), sightings(part.faces())]).toEqual([18, 12]);
    }
  });

  test('an ASF file whose sound goes on after its picture is whole, and one that is cut off is not', async () => {
    const { site, bring } = openCase();
    const sound = '-f lavfi -t 20 -i sine=r=8000';
    const bytes = await converted(film, '-c:v wmv2 -q 2 -c:a wmav2 -b:a 32k', 'a.asf', sound);
    const [cut, whole] = await bring([
      site.put('a.asf', bytes.subarray(0, bytes.length / 3)),
      site.put('b.asf', bytes),
    ]);
    expect(whole).toMatchObject({ status: 'ok', faces: 3, reason: expect.not.stringContaining('could be decoded') });
    expect(cut.reason).toContain('could be decoded');
  });

  test('a rotated, an interlaced and a squeezed video come out as filmed, and every stream is searched', async () => {
    const { site, run, bring, faces } = openCase();
    const turned = await converted(film, `-t 4 -vf transpose=clock ${FAST}`, 'a.mp4');
    // The track header's matrix, for a quarter turn back.
    [0, -1, 0, 1, 0].forEach((value, i) => turned.writeInt32BE(value << 16, turned.indexOf('tkhd') + 44 + 4 * i));
    await bring([
      site.put('turned.mp4', turned),
      site.put(
        'fields.ts',
        await converted(
          film,
          `-t 4 -vf tinterlace=interleave_top,setfield=tff -flags +ildct+ilme -c:v libx264 ${FAST}`,
          'a.ts',
        ),
      ),
      site.put('squeezed.mkv', await converted(film, `-t 4 -vf scale=160:160 -aspect 2 ${FAST}`, 'a.mkv')),
    ]);
    expect(faces().map(({ image }) => image)).toEqual([1, 2, 3].map(() => ({ width: 320, height: 160 })));
    // Woven fields would give the moving square a comb for an edge.
    const { data }: any = await decode(await run(({ originals }) => originals.read(faces()[1].picture)));
    const leftEdge = (y) =>
      data.subarray(960 * y, 960 * y + 960).findIndex((value, i) => i % 3 === 0 && value > 170) / 3;
    expect(Math.abs(leftEdge(80) - leftEdge(81))).toBeLessThan(2);

    const two = await converted(
      film,
      `-filter_complex split[a][b];[a]trim=0:4[c];[b]trim=7,setpts=PTS-STARTPTS[d] -map [c] -map [d] ${FAST}`,
      'a.mkv',
    );
    expect(await bring([site.put('two.mkv', two)])).toMatchObject([
      { status: 'ok', faces: 3, reason: '24 of 96 frames were searched (25%).' },
    ]);
    expect(
      faces()
        .slice(3)
        .map(({ track }) => track.stream),
    ).toEqual([1, 2, 2]);
  });

  test.each([
    ['smpte2084', 0.4403],
    ['arib-std-b67', 0.4971],
  ])('HDR video in %s gets the tones of a photo', async (transfer, signal) => {
    // Each signal stands for 50 cd/m², a quarter of paper white.
    const luma = Math.round(64 + 876 * signal);
    const options = `-t 0.1 -vf format=yuv420p10le,lutyuv=${luma}:512:512,setparams=color_trc=${transfer} -c:v ffv1`;
    const [{ pixels }] = await samplesOf(await converted(film, options, 'a.mkv'));
    expect(Math.abs(pixels.data[0] - 141)).toBeLessThan(4);
  });

  test('H.265 is read on after a hole, before any key frame', async () => {
    const whole = await converted(film, '-preset ultrafast -x265-params log-level=none:keyint=999', 'a.hevc');
    const frames = whole.toString('latin1').split(/(?=\0\0\0\x01)/); // oxlint-disable-line no-control-regex
    const samples = await samplesOf(Buffer.from(frames.toSpliced(40, 12).join(''), 'latin1'));
    expect(samples.at(-1)!.seconds).toBeGreaterThan(9);
  });

  test('a stream whose first key frame comes late is read from there', async () => {
    const late = await converted(film, '-preset ultrafast -c:v libx264 -g 108 -sc_threshold 0', 'a.ts');
    expect(await samplesOf(late.subarray(188 * 30))).toHaveLength(6);
  });

  test("a recorder's clock is read from every frame, across a pause, and a file's creation time is marked as UTC", async () => {
    const { site, run } = openCase();
    const h264 = await converted(film, `${FAST} -x264-params aud=1`, 'a.h264');
    const clock = (frame) =>
      new Date(Date.UTC(2030, 0, 31, 23, 59, 0) + (1000 * frame) / RATE + (frame >= 6 * RATE ? 3600e3 : 0));
    const stills = [
      site.put('a.dav', asDav(h264, clock)),
      site.put('b.mp4', await converted(film, '-c copy -metadata creation_time=2030-05-05T10:00:00Z', 'a.mp4')),
    ];
    const request = {
      photo: site.put('id.png', await photoOf(2)),
      stills: { paths: stills },
      caseName: 'Case',
      top: 9,
    };
    const details = { exhibit: '007/A', camera: 'Door', clockOffset: '-1h5m' };
    const { candidates } = await run(searchFiles, { ...request, details });
    expect(candidates).toHaveLength(6);
    expect(candidates.slice(0, 2).toSorted((p, q) => p.file.localeCompare(q.file))).toMatchObject([
      {
        file: stills[0],
        exhibit: '007/A',
        camera: 'Door',
        recordedAt: expect.stringMatching(/^2030-02-01 00:59:0[89]$/),
        correctedAt: expect.stringMatching(/^2030-01-31 23:54:0[89]$/),
      },
      {
        file: stills[1],
        recordedAt: expect.stringMatching(/^2030-05-05 10:00:0[89] UTC$/),
        correctedAt: expect.stringMatching(/08:55:0[89] UTC$/),
      },
    ]);

    const found = async (filter) => (await run(searchFiles, { ...request, filter })).candidates.length;
    expect(await found({ recordedTo: '2030-01-31' })).toBe(1);
    expect(await found({ recordedFrom: '2030-02-01 00:59', recordedTo: '2030-02-01 00:59' })).toBe(2);
    expect(await found({ correctedTo: '2030-01-31', camera: 'door', exhibit: '007/A' })).toBe(3);
    expect(await found({ correctedFrom: '2030-02-01', frameFrom: 20, frameTo: 21 })).toBe(1);
    expect(await found({ camera: 'Yard' })).toBe(0);

    const correctedTimes = async () =>
      (await run(searchGallery, request)).candidates.filter(({ correctedAt }) => correctedAt);
    expect(await correctedTimes()).toHaveLength(6);
    await run(searchFiles, { ...request, details: { clockOffset: '+1h' } });
    expect(await correctedTimes()).toEqual([]);
  });

  const EXPORTED = '-metadata creation_time=2030-06-20T09:00:00Z';
  const APPLE = '-movflags use_metadata_tags -metadata com.apple.quicktime.creationdate';

  test.each([
    ['a.mov', `${EXPORTED} ${APPLE}=2030-03-01T21:15:00+0100`, '2030-03-01 21:15:00 +01:00'],
    ['a.mp4', `${EXPORTED} -metadata date=2030-03-01T21:15:00-03:30`, '2030-03-01 21:15:00 -03:30'],
    ['a.mkv', `${EXPORTED} -metadata date=2030-03-01T21:15:00+01`, '2030-03-01 21:15:00 +01:00'],
    ['a.mkv', `${EXPORTED} -metadata date_recorded=2030-03-01T20:15:00.250Z`, '2030-03-01 20:15:00 UTC'],
    ['a.mp4', '-metadata date=2030-03-01T21:15:00', '2030-03-01 21:15:00'],
    ['a.mp4', `${EXPORTED} -metadata date=2030`, '2030-06-20 09:00:00 UTC'],
    ['a.mov', `${EXPORTED} -movflags use_metadata_tags`, '2030-06-20 09:00:00 UTC'],
    ['a.mp4', `${EXPORTED} -movflags use_metadata_tags -metadata com.android.version=14`, null],
  ])('%s with %s begins at %s', async (name, tags, time) => {
    const samples = await samplesOf(await converted(film, `-t 2 -c copy ${tags}`, name));
    expect([samples[0].takenAt, samples[3].takenAt]).toEqual([time, time && time.replace(/:00( |$)/, ':01$1')]);
  });

  test("a track's score is the mean of its best frames', and another model makes it again from what is stored", async () => {
    const { site, run, bring, faces } = openCase();
    await bring([site.put('a.mp4', film)]);
    const [face] = faces();
    expect(
      run(listTrackFrames, { faceId: face.id })
        .map(({ combined }) => combined)
        .filter(Boolean),
    ).toHaveLength(4);
    await run(async (context) => {
      const { spot } = (await context.models.model()).towers;
      const [first] = await embeddingsOf(context, [face.id], spot);
      const [again] = await embeddingsOf(context, [face.id], { ...spot, key: 'other' });
      expect(again).toEqual(first);
      expect(scoreOf(first, first)).toBeLessThan(1);
    });
  });

  test('a track is exported, replayed, corrected, reported and erased whole, and a reviewer elsewhere gets one frame', async () => {
    const here = desk();
    const there = desk();
    const { caseId, stills, searchId, list } = await here.searchedCase(here.solo);
    await here.bring(here.solo, stills, here.site.put('a.mp4', film));
    const { face } = (await list()).find((each) => each.face.track);
    const faceId = await here.solo('correctCandidate', {
      searchId,
      faceId: face.id,
      detectionId: face.detectionId,
      beside: face.id,
      landmarks: face.landmarks,
    });
    expect((await here.solo('getCandidate', { searchId, faceId })).face).toMatchObject({
      picture: face.picture,
      track: face.track,
    });
    // A window that still has the earlier face open judges the one that took its place.
    await here.solo('judge', { searchId, faceId: face.id, ...LEAD });
    expect(await here.solo('listJudgements', { searchId, faceId })).toHaveLength(1);
    await here.solo('writeReport', { caseId, showAllFaces: false, file: here.pick('report.pdf') });
    const { text } = await extractText(new Uint8Array(readFileSync(join(here.site.folder, 'report.pdf'))), {
      mergePages: true,
    });
    expect(text).toContain(`frame ${face.track.frame}`);

    const sealed = (name, by = here) => ({ passphrase: PASSWORD, file: by.pick(join(here.site.folder, name)) });
    const stored = ({ site }) => globSync('originals/*/*', { cwd: site.workspace }).map((path) => basename(path));
    await here.solo('exportPackage', { searchId, ...sealed('package') });
    await there.solo('openArchive', sealed('package', there));
    expect([stored(there).includes(face.picture), stored(there).includes(face.sha256)]).toEqual([true, false]);

    await here.solo('exportCase', { caseId, ...sealed('case') });
    const [replayed] = await there.site
      .open()
      .run(replay, { passphrase: PASSWORD, file: join(here.site.folder, 'case') });
    expect(replayed).toMatchObject({ faces: 11, reproduced: true });

    await here.solo('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } });
    expect(stored(here)).toHaveLength(9);
  });

  test('a second, wider part adds only what is new, and the same part again is a duplicate', async () => {
    const { site, bring, faces } = openCase();
    const path = site.put('a.mp4', film);
    const receipts = [
      ...(await bring([path], { from: '6' })),
      ...(await bring([path])),
      ...(await bring([path], { to: '5' })),
      ...(await bring([path], { from: '1:00' })),
    ];
    expect(receipts.map(({ status, faces: count }) => `${status} ${count}`)).toEqual([
      'ok 2',
      'ok 3',
      'duplicate 1',
      'refused 0',
    ]);
    expect(faces()).toHaveLength(3);
  });

  test('a hole in a video is placed, or said to shift its times, and a clock with no time zone gets none', async () => {
    const { site, bring, faces } = openCase();
    const holed = async (options, name) => {
      const bytes = await converted(film, options, name);
      return site.put(name, bytes.fill(0, Math.round(0.4 * bytes.length), Math.round(0.7 * bytes.length)));
    };
    const [ts, avi] = await bring([
      await holed('-c:v mpeg2video -g 1 -q 2', 'a.ts'),
      await holed('-c:v mjpeg -q 2', 'a.avi'),
    ]);
    expect([ts.reason, avi.reason]).toEqual([
      expect.stringMatching(/damage within 0:0[0-4] to 0:(0[89]|1\d)/),
      expect.stringContaining('may be too early'),
    ]);

    const dated = await converted(film, '-t 3 -c:v mjpeg -q 2', 'a.avi');
    // A camera's date goes where ffmpeg leaves room.
    const room = dated.lastIndexOf('JUNK', dated.indexOf('movi'));
    dated.writeUInt32LE(dated.readUInt32LE(room + 4) - 34, room + 38);
    dated.write('IDIT\x1A\0\0\0Thu Jan 31 14:00:00 2030\n\0JUNK', room, 'latin1');
    await bring([site.put('dated.avi', dated)]);
    expect(faces().at(-1).takenAt).toMatch(/^2030-01-31 14:00:0[12]$/);
  });

  test('a cut-off video says which part was searched, and what cannot be decoded says what to do', async () => {
    const { site, bring, ids } = openCase();
    const mkv = await converted(film, '-c:v mjpeg -q 2', 'a.mkv');
    const [cut, noIndex, own, asId] = [
      ...(await bring([
        site.put('cut.mkv', mkv.subarray(0, mkv.length * 0.45)),
        site.put('cut.mp4', film.subarray(0, film.length >> 1)),
        site.put('export.g64', Buffer.from('Recorder archive\0\x01\x02'.padEnd(9000, '\x07\x93'), 'latin1')),
      ])),
      ...(await bring([site.put('a.mp4', film)], { galleryId: ids })),
    ];
    expect(cut).toMatchObject({
      status: 'ok',
      faces: 1,
      reason: expect.stringMatching(/^Only 0:00 to 0:0[45] of its 0:11 could be decoded/),
    });
    expect(noIndex).toMatchObject({
      status: 'unreadable',
      reason: expect.stringContaining('cut off before its index'),
    });
    expect(own).toMatchObject({ status: 'unreadable', reason: expect.stringContaining('export it again as MP4') });
    expect(asId).toMatchObject({ status: 'refused', reason: expect.stringContaining('cannot be an ID photo') });
  });

  test('a playlist that poses as a video opens neither a file nor an address', async () => {
    const { site, bring, faces } = openCase();
    let asked = 0;
    const server = createServer((_, response) => response.end(String(++asked))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const other = site.put('other.ts', await converted(film, '-c copy', 'a.ts'));
    const address = `http://127.0.0.1:${(server.address() as any).port}/a.ts`;
    const lists = [other, address].map(
      (target) => `#EXTM3U\n#EXT-X-TARGETDURATION:11\n#EXTINF:11,\n${target}\n#EXT-X-ENDLIST\n`,
    );
    lists.push('ffconcat version 1.0\nfile other.ts\n');
    // With a byte that is not text, it gets as far as ffprobe.
    const paths = lists.flatMap((list, i) => [site.put(`${i}.mp4`, list), site.put(`${i}.m3u8`, `${list}#\x01\n`)]);
    expect((await bring(paths)).map(({ status }) => status)).toEqual(Array(6).fill('unreadable'));
    expect([asked, faces()]).toEqual([0, []]);
  });

  test.skipIf(process.platform === 'win32')(
    'a crash of ffmpeg costs its video, and a kill only stops the import',
    async () => {
      const site = seededSite();
      const program = (name, line) => chmodSync(site.put(`programs/${name}`, `#!/bin/sh\n${line}\n`), 0o755);
      program('ffprobe', 'exec ffprobe "$@"');
      program('ffmpeg', 'kill -KILL $$');
      site.env.LIKENESS_FFMPEG = join(site.folder, 'programs');
      const { run, stills, receipts } = openCase(site);
      const id = await run(createImport, stills, {
        paths: [site.put('a.mp4', film), site.put('b.png', await photoOf(1))],
      });
      await expect(run(runImport, { importId: id })).rejects.toThrow('ffmpeg was stopped');
      program('ffmpeg', 'ulimit -c 0; kill -SEGV $$');
      await run(runImport, { importId: id });
      expect(statuses(receipts(id))).toEqual(['a.mp4 unreadable', 'b.png ok']);
      expect(receipts(id)[0].reason).toMatch(/export it again.*ffmpeg crashed/);
    },
  );

  test('a large file is refused for its size if it is no video, and not if it is one that is cut off', async () => {
    const { site, bring } = openCase();
    const paths = [site.put('other', '\0\x01\x02'), site.put('cut', film.subarray(0, 100))];
    for (const path of paths) truncateSync(path, 251e6);
    expect(await bring(paths)).toMatchObject([
      { status: 'refused', reason: expect.stringContaining('250 MB for all but videos') },
      { status: 'unreadable', reason: expect.stringContaining('cut off before its index') },
    ]);
  });

  test('without ffmpeg the receipt says how to get it, and a retry with it reads the video', async () => {
    const site = seededSite();
    site.env.LIKENESS_FFMPEG = join(site.folder, 'nowhere');
    const { bring, receipts } = openCase(site);
    const [, { id, reason }] = await bring([site.put('a.png', await photoOf(1)), site.put('b.mp4', film)]);
    expect(reason).toContain('apt install ffmpeg');
    delete site.env.LIKENESS_FFMPEG;
    const { run } = site.open();
    expect(await run(retryImport, { importId: id })).toBe(1);
    expect(statuses(receipts(id))).toEqual(['a.png ok', 'b.mp4 ok']);
  });
});
