import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { extractText } from 'unpdf';
import { beforeAll, describe, expect, test } from 'vitest';
import { isSameSighting } from '../../app/domain/player/same-sighting.ts';
import { replay } from '../../app/services/handover/replay.ts';
import { drawPixels } from '../support/drawn.ts';
import { converted, RATE } from '../support/media.ts';
import { has } from '../support/real.ts';
import { ALL, desk, LEAD, NO_LEAD, PASSWORD, team } from '../support/team.ts';

/** Every fourth frame is sampled. Person 20 walks by, and person 2 shows only between two samples. */
function facesIn(frame) {
  const walker = frame >= 6 && frame <= 30 ? [{ person: 20, x: 2 * frame }] : [];
  return frame === 21 || frame === 22 ? [...walker, { person: 2, x: 232 }] : walker;
}

/** Stripes slide along the top and the bottom, so that a face which comes and goes is no jump of the picture. */
function busyFilm() {
  const frames = Array.from({ length: 48 }, (_, frame) => {
    const { data } = drawPixels(facesIn(frame), { width: 320 });
    for (let at = 0; at < 320 * 160; at++)
      if (at < 320 * 40 || at >= 320 * 120) data.fill((at + 8 * frame) % 80 < 40 ? 0 : 200, 3 * at, 3 * at + 3);
    return data;
  });
  return converted(
    Buffer.concat(frames),
    '-pix_fmt yuv420p -crf 12 -g 12',
    'a.mp4',
    `-f rawvideo -pix_fmt rgb24 -s 320x160 -r ${RATE}`,
  );
}

function sql(workspace, statement) {
  using database = new (class extends Sqlite {
    [Symbol.dispose] = () => void this.close();
  })(join(workspace, 'likeness.sqlite'));
  const prepared = database.prepare(statement);
  return prepared.reader ? prepared.pluck().all() : prepared.run();
}

describe.runIf(has.ffmpeg)('a video in a case', () => {
  let film;
  beforeAll(async () => void (film = await busyFilm()));

  async function bringFilm({ site, pick }, call, { caseId, stills }, details = {}) {
    const importId = await call('importFiles', { galleryId: stills, files: pick(site.put('door.mp4', film)), details });
    const [{ detectionId }] = await call('listAllReceipts', { importId });
    return { caseId, detectionId, stream: 1 };
  }

  test('a span gives the face that sampling missed, once, and a taken frame is a face like any other', async () => {
    const here = desk();
    const { solo, site } = here;
    const found = await here.searchedCase(solo);
    const { caseId, searchId, list } = found;
    const name = await bringFilm(here, solo, found);
    const inVideo = async () => (await list()).filter(({ face }) => face.track);
    const [{ face: walker }, ...others] = await inVideo();
    expect(others).toEqual([]);
    const path = await solo('getTrackPath', { faceId: walker.id });
    expect(path.map(([frame, x]) => [frame, Math.abs(x - 2 * frame) < 6])).toEqual(
      [8, 12, 16, 20, 24, 28].map((frame) => [frame, true]),
    );

    expect((await solo('readOverview', name)).map(({ frame }) => frame)).toEqual([0, 24]);

    // The walker is known between two samples, before the first, and where the import stored no boxes.
    const searchSpan = (firstFrame, lastFrame) => solo('searchSpan', { ...name, firstFrame, lastFrame });
    const result = await searchSpan(21, 23);
    expect(result).toEqual({ frames: 3, lost: 0, known: 1, added: [expect.any(Number)], problem: null });
    expect(await searchSpan(0, 47)).toMatchObject({ frames: 48, known: 2, added: [] });
    sql(site.workspace, `UPDATE places SET path = NULL WHERE face_id = ${walker.id}`);
    expect(await solo('getTrackPath', { faceId: walker.id })).toEqual([[walker.track.frame, ...walker.box]]);
    expect(await searchSpan(5, 7)).toMatchObject({ known: 1, added: [] });
    expect(await inVideo()).toMatchObject([
      {
        fresh: true,
        face: {
          id: result.added[0],
          marking: { kind: 'found' },
          track: { firstFrame: 21, lastFrame: 22, sightings: 2 },
        },
      },
      { face: { id: walker.id } },
    ]);

    expect(await solo('takeFrame', { ...name, frame: 22 })).toBeNull();
    const { face, isNew } = await solo('takeFrame', { ...name, frame: 22, at: [76, 80] });
    expect([isNew, face.marking.kind, face.track.frame, face.track.seconds, Math.abs(face.box[0] - 44) < 6]).toEqual([
      true,
      'taken',
      22,
      1.833,
      true,
    ]);
    expect(hash('sha256', await (await solo('framePicture', { ...name, frame: 22 })).bytes())).toBe(face.picture);
    expect(await solo('takeFrame', { ...name, frame: 22, at: [70, 70] })).toMatchObject({
      isNew: false,
      face: { id: face.id },
    });
    const marked = await solo('takeFrame', { ...name, frame: 40, landmarks: face.landmarks });
    expect(marked.face.marking.kind).toBe('taken and marked');
    expect(await inVideo()).toHaveLength(4);
    // Or it would overlap the walker's track, and never be on one card with it.
    const placed = await here.run(async (context) => context.read((store) => store.people.placedWith([face.id])), {});
    expect(placed.find(({ faceId }) => faceId === face.id).source).toBe(face.picture);
    await solo('takeBackMarking', { caseId, faceId: marked.face.id });
    expect(await solo('listVideoSightings', name)).toHaveLength(3);
    await expect(solo('takeFrame', { ...name, frame: 48 })).rejects.toThrow('has the frames 0 to 47');
    await expect(searchSpan(9, 8)).rejects.toThrow('must end after it begins');

    for (const faceId of [face.id, ...result.added]) await solo('judge', { searchId, faceId, ...LEAD });
    await solo('writeReport', { caseId, showAllFaces: false, file: here.pick('report.pdf') });
    const { text } = await extractText(new Uint8Array(readFileSync(join(site.folder, 'report.pdf'))), {
      mergePages: true,
    });
    expect(text.replaceAll(/\s+/g, ' ')).toMatch(
      /^(?=.*Frame taken by hand)(?=.*Found by searching every frame)(?=.*frame 22)/,
    );
    const file = join(site.folder, 'case');
    await solo('exportCase', { caseId, passphrase: PASSWORD, file: here.pick(file) });
    expect(await here.run(replay, { passphrase: PASSWORD, file })).toMatchObject([{ faces: 11, reproduced: true }]);
    const logged = (await solo('listAudit', ALL)).filter(({ action }) => /video|frame|span/.test(action));
    expect(
      Object.fromEntries(
        Map.groupBy(logged, ({ action }: any) => action)
          .entries()
          .map(([action, { length }]) => [action, length]),
      ),
    ).toEqual({ 'span-searched': 3, 'frame-taken': 2, 'view-video': 1 });

    await solo('readFrames', { ...name, frame: 0, count: 1, side: 320 });
    const readers = () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(site.workspace));
    expect(readers()).toHaveLength(1);
    await solo('erase', { target: { kind: 'file', caseId, sha256: face.sha256 } });
    await expect.poll(readers).toEqual([]);
    expect(globSync('originals/*/*', { cwd: site.workspace }).map((each) => basename(each))).toHaveLength(9);
    expect(
      sql(
        site.workspace,
        'SELECT 1 FROM frame_indexes UNION ALL SELECT 1 FROM overview_frames UNION ALL SELECT 1 FROM places UNION ALL SELECT 1 FROM markings',
      ),
    ).toEqual([]);
    await expect(solo('readFrames', { ...name, frame: 1, count: 1, side: 320 })).rejects.toThrow('video in this case');
  });

  test('what a colleague added is hidden from a blind reviewer, and stays out of another case with the same video', async () => {
    const made = await team();
    const { investigator, first, second, searchId } = made;
    const name = await bringFilm(made, investigator, made);
    const { face } = await first('takeFrame', { ...name, frame: 21, at: [270, 80] });
    await first('revealList', { searchId });
    await first('judge', { searchId, faceId: face.id, ...LEAD });

    const seenBy = async (call, video = name) => (await call('listVideoSightings', video)).map(({ id }) => id);
    const [walker] = await seenBy(first);
    expect([await seenBy(first), await seenBy(second)]).toEqual([[walker, face.id], [walker]]);
    expect(await second('readFrames', { ...name, frame: 21, count: 2, side: 320 })).toHaveLength(2);
    await expect(second('takeFrame', { ...name, frame: 21, at: [270, 80] })).rejects.toThrow('A blind review');
    await expect(second('searchSpan', { ...name, firstFrame: 0, lastFrame: 1 })).rejects.toThrow('A blind review');
    await made.review(second, NO_LEAD, { searchId, faceId: face.id });
    expect(await seenBy(second)).toEqual([walker, face.id]);

    const { id: caseId } = await investigator('createCase', { name: 'Other' });
    await expect(investigator('openVideo', { ...name, caseId })).rejects.toThrow('video in this case');
    const [, { id: stills }] = await investigator('listGalleries', { caseId });
    const other = await bringFilm(made, investigator, { caseId, stills }, { to: '3' });
    expect(await seenBy(investigator, other)).toEqual([walker]);
    await expect(first('openVideo', other)).rejects.toThrow('not a member');
    await expect(investigator('searchSpan', { ...other, firstFrame: 0, lastFrame: 47 })).rejects.toThrow(
      'Import it from 0:03 to 0:04 first',
    );
    expect(await investigator('listJobs')).toEqual([]);

    const file = made.pick('other.likeness');
    await investigator('exportCase', { caseId, passphrase: PASSWORD, file });
    const far = desk();
    await far.solo('openArchive', { passphrase: PASSWORD, file: far.pick(join(made.site.folder, 'other.likeness')) });
    expect(sql(far.site.workspace, 'SELECT frame FROM places')).toHaveLength(1);
  });

  test('a frame of the sighting that is searched with is no lead for it', async () => {
    const made = desk();
    const { solo } = made;
    const found = await made.searchedCase(solo);
    const name = await bringFilm(made, solo, found);
    const [walker] = await solo('listVideoSightings', name);
    const searchId = await solo('searchFootage', { galleryId: found.stills, faceId: walker.id });
    const before = await solo('listCandidates', { searchId, ...ALL });
    await solo('takeFrame', { ...name, frame: 10 });
    expect(await solo('listVideoSightings', name)).toHaveLength(2);
    expect(await solo('listCandidates', { searchId, ...ALL })).toEqual(before);
    expect(await solo('getSearch', { searchId })).toMatchObject({ unscored: 0, faces: before.length });
  });

  test('the command line lists sightings, searches a span and takes a frame', async () => {
    const made = desk();
    const { site, solo } = made;
    const { id: stills, caseId } = await solo('openOrCreateGallery', { caseName: 'Unfiled', role: 'spot' });
    await bringFilm(made, solo, { caseId, stills });
    expect(await site.json('video', 'search', 'door.mp4', '--from', '1.5', '--to', '2')).toMatchObject({
      firstFrame: 18,
      lastFrame: 23,
      known: 1,
      added: [{ track: { firstFrame: 21 } }],
    });
    const { frames, sightings } = await site.json('video', 'sightings', './door.mp4');
    expect([frames, sightings.length]).toEqual([48, 2]);
    expect(await site.cli('video', 'take', 'door.mp4', '--frame', '21')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/2 faces\. Choose with --at \d+,\d+ or --at/),
    });
    expect(await site.json('video', 'take', 'door.mp4', '--frame', '21', '--face', `${sightings[0].id}`)).toMatchObject(
      { isNew: true, file: join(site.folder, 'door.mp4'), track: { frame: 21 } },
    );
  });
});

test('two look-alikes in one frame are two sightings, and an unlike moment on a track’s way is none', () => {
  const followed = (embedding, ...path): any => ({
    embedding: Float32Array.from(embedding),
    path,
    firstSeen: path[0][0] / RATE,
    lastSeen: path.at(-1)[0] / RATE,
  });
  const known = followed([1, 0], [0, 0, 0, 50, 50], [4, 100, 0, 50, 50]);
  const isKnown = (...given: [any, any]) => isSameSighting(followed(...given), known, 4);
  expect(isKnown([1, 0], [4, 200, 0, 50, 50])).toBe(false);
  expect(isKnown([0, 1], [2, 50, 0, 50, 50])).toBe(true);
  expect(isKnown([0, 1], [2, 200, 0, 50, 50])).toBe(false);
  expect(isKnown([1, 0], [2, 200, 0, 50, 50])).toBe(false);
  expect(isKnown([1, 0], [6, 150, 0, 50, 50])).toBe(true);
  expect(isKnown([1, 0], [60, 150, 0, 50, 50])).toBe(false);
});
