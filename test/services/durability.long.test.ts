// Whatever stops an import, the workspace opens, is sound, and ends as if nothing had.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import pMap from 'p-map';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { verifyOriginals } from '../../app/services/cases/verify-originals.ts';
import { createImport } from '../../app/services/imports/create.ts';
import { getImport } from '../../app/services/imports/receipts.ts';
import { runImport } from '../../app/services/imports/run.ts';
import { retryImport } from '../../app/services/imports/undo.ts';
import { draw, photoOf } from '../support/drawn.ts';
import { put, scratch } from '../support/files.ts';
import { openCase, runWatched } from '../support/imports.ts';
import { filmed, pdfOf, zipOf } from '../support/media.ts';
import { noise } from '../support/random.ts';
import { has, ROOT } from '../support/real.ts';
import { seededSite } from '../support/site.ts';

const KILLS = 100;

/** All that an import made, without the numbers that rows happen to get. */
function outcome({ site }) {
  using database = Object.assign(new Sqlite(join(site.workspace, 'likeness.sqlite')), {
    [Symbol.dispose]: () => database.close(),
  });
  expect([database.pragma('integrity_check', { simple: true }), database.pragma('foreign_key_check')]).toEqual([
    'ok',
    [],
  ]);
  const rows = (sql) =>
    database
      .prepare(sql)
      .raw()
      .all()
      .map((row) => JSON.stringify(row))
      .toSorted();
  return {
    receipts: rows('SELECT file, entry, status, faces, reason FROM receipts'),
    faces: rows(`SELECT sha256, box, picture, page, frame, first_seen, last_seen, sightings, hex(vector),
        (SELECT group_concat(seconds) FROM track_frames WHERE face_id = faces.id), (SELECT count(*) FROM gallery_faces WHERE face_id = faces.id)
      FROM faces JOIN detections ON detections.id = detection_id JOIN embeddings ON embeddings.face_id = faces.id LEFT JOIN places ON places.face_id = faces.id`),
    files: globSync('originals/*/*', { cwd: site.workspace }).toSorted(),
  };
}

describe.runIf(has.ffmpeg)('an import of images, a PDF, a ZIP and a video', () => {
  const evidence = scratch();
  let unbroken;
  async function begun(opened = openCase()) {
    return { ...opened, id: await opened.run(createImport, opened.stills, { paths: [evidence] }) };
  }
  async function expectWhole(opened) {
    expect([unbroken.receipts.length, unbroken.faces.length]).toEqual([22, 23]);
    expect(outcome(opened)).toEqual(unbroken);
    expect((await opened.run(verifyOriginals, {})).faults).toEqual([]);
  }

  beforeAll(async () => {
    for (let person = 0; person < 16; person++)
      put(evidence, `${person % 2 ? 'a' : 'z'}${person}.png`, await photoOf(person % 15));
    put(
      evidence,
      'b.pdf',
      await pdfOf(await Promise.all([20, 21].map((person) => draw([{ person }]).jpeg().toBuffer()))),
    );
    put(evidence, 'c.zip', await zipOf({ a: await photoOf(22), b: await zipOf({ c: await photoOf(23), d: 'text' }) }));
    put(evidence, 'd.mp4', await filmed(22, (t) => (t % 6 < 2 ? [{ person: 30 + Math.floor(t / 6) }] : [])));
    put(evidence, 'e.jpg', '');
    const site = seededSite();
    await site.json('import', evidence);
    unbroken = outcome({ site });
  });

  test(`ends the same after ${KILLS} kills at random points`, async () => {
    const delays = Array.from(noise('kills', 20 * KILLS), Math.abs);
    let kills = 0;
    // Each run is killed some time after it has begun to work, or while it opens the workspace, and the next resumes it.
    async function chain() {
      const opened = await begun();
      while (opened.run(getImport, { importId: opened.id }).state !== 'done') {
        const child = spawn(process.execPath, [join(ROOT, 'bin/likeness'), 'imports', 'resume', String(opened.id)], {
          env: opened.site.env,
          stdio: 'ignore',
        });
        const ended = once(child, 'exit');
        const delay = delays.pop()!;
        const receipts = () => JSON.stringify(opened.run(getImport, { importId: opened.id }));
        if (kills < KILLS) {
          // Every other run gets as far as storing something, so that the kills spread over the whole job.
          for (
            let steps = 1 + (delays.length % 2), last = receipts();
            steps > 0 && child.exitCode === null;
            await setTimeout(3)
          )
            if (last !== (last = receipts())) steps--;
          await setTimeout(120 * delay);
          child.kill('SIGKILL');
        }
        const [status, signal] = await ended;
        if (signal) kills++;
        expect(signal ?? status).toBeOneOf(['SIGKILL', 0]);
        outcome(opened);
      }
      await expectWhole(opened);
      opened.site.open();
      expect(readdirSync(join(opened.site.workspace, 'staging'))).toEqual([]);
    }
    await pMap([1, 2], async () => {
      while (kills < KILLS) await chain(); // oxlint-disable-line no-unmodified-loop-condition
    });
    expect(kills).toBeGreaterThanOrEqual(KILLS);
  });

  test('ends the same when the window and the command line bring the same files at once', async () => {
    const opened = await begun();
    const [{ counts }] = await Promise.all([
      opened.site.json('import', evidence, '--case', 'Case'),
      setTimeout(400).then(() => opened.run(runImport, { importId: opened.id })),
    ]);
    const { faces, files } = outcome(opened);
    expect({ faces, files }).toEqual({ faces: unbroken.faces, files: unbroken.files });
    expect(counts.ok ?? 0).toBe(19 - (opened.run(getImport, { importId: opened.id }).counts.ok ?? 0));
  });

  // Only root can make a small disk.
  test.runIf(process.getuid?.() === 0)('is refused without room, stops when the disk fills, and resumes', async () => {
    const opened = seededSite();
    const disk = scratch();
    expect(spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=6m', 'disk', disk]).status).toBe(0);
    onTestFinished(() => void spawnSync('umount', ['--lazy', disk]));
    mkdirSync((opened.workspace = opened.env.LIKENESS_WORKSPACE = join(disk, 'workspace')));
    const started = await begun(openCase(opened));
    await expect(started.bring([opened.put('large', Buffer.alloc(7e6))])).rejects.toThrow(
      /Nothing was imported. It needs about 7.0 MB/,
    );

    const filler = join(disk, 'filler');
    let full = false;
    const fill = (done) => {
      if (done < 3 || full) return;
      full = true;
      expect(() => writeFileSync(filler, Buffer.alloc(6e6 + 3e5))).toThrow('ENOSPC');
    };
    await expect(runWatched(started.run, started.id, fill)).rejects.toThrow('disk is full');
    expect(started.run(getImport, { importId: started.id }).state).toBe('stopped');
    rmSync(filler);
    await started.run(runImport, { importId: started.id });
    await expectWhole(started);
  });

  test('gives receipts for a source that vanishes midway, and ends the same after a retry', async () => {
    const opened = await begun();
    const away = `${evidence} away`;
    await runWatched(opened.run, opened.id, (done) => done > 0 && spawnSync('mv', [evidence, away]));
    expect(opened.run(getImport, { importId: opened.id }).counts.unreadable).toBeGreaterThan(8);
    spawnSync('mv', [away, evidence]);
    await opened.run(retryImport, { importId: opened.id });
    await expectWhole(opened);
  });
});
