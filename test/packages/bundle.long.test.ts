import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeOnnx } from '../../app/engine/onnx/file.ts';
import { photoOf } from '../support/drawn.ts';
import { scratch } from '../support/files.ts';
import { filmed } from '../support/media.ts';
import { seededResNet } from '../support/networks.ts';
import { has } from '../support/real.ts';
import { emptySite, seededModels, seededSite } from '../support/site.ts';

const present = ({ models }) => models.filter((each) => each.installed).map(({ name, inUse }) => [name, inUse]);

test('a bundle gives another machine the same models, once it is whole and its licences are accepted', async () => {
  const connected = emptySite();
  const apart = emptySite();
  const stick = join(scratch(), 'stick');
  expect((await connected.cli('bundle', 'pack', stick)).stderr).toContain('likeness models install');
  for (const use of ['research', 'casework'])
    await connected.json('models', 'install', '--accept-licence', '--use', use, '--from', seededModels());
  const own = connected.put('own.onnx', writeOnnx(seededResNet()));
  const before = await connected.json('models', 'add', 'own', own, '--licence=MIT', '--mean=0', '--deviation=1');
  await connected.json('bundle', 'pack', stick);
  expect((await connected.cli('bundle', 'pack', stick)).stderr).toContain('is not empty');

  expect(await apart.cli('bundle', 'install', stick)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Research terms[^]*MIT[^]*--accept-licence/),
  });
  expect(existsSync(join(apart.env.LIKENESS_HOME, 'models'))).toBe(false);
  expect(present(await apart.json('bundle', 'install', stick, '--accept-licence'))).toEqual(present(before));

  appendFileSync(join(stick, 'added-models', 'own', 'spot.onnx'), 'x');
  expect((await emptySite().cli('bundle', 'install', stick, '--accept-licence')).stderr).toContain(
    'added-models/own/spot.onnx is missing or damaged',
  );
  rmSync(stick, { recursive: true });
  const photos = [apart.put('id.png', await photoOf(1)), apart.put('still.png', await photoOf(1, 1))];
  expect(await apart.json('search', ...photos)).toMatchObject({ model: 'open', candidates: [{ rank: 1 }] });
});

test.runIf(process.platform === 'linux' && has.ffmpeg)(
  "its ffmpeg loads none of the other machine's libraries",
  async () => {
    const apart = emptySite();
    const stick = scratch();
    await seededSite().json('bundle', 'pack', stick, '--ffmpeg');
    // As on a stick with a FAT file system.
    for (const name of readdirSync(join(stick, 'ffmpeg')))
      if (name.startsWith('ff')) chmodSync(join(stick, 'ffmpeg', name), 0o644);
    await apart.json('bundle', 'install', stick, '--accept-licence');
    rmSync(stick, { recursive: true });

    const folder = join(apart.env.LIKENESS_HOME, 'ffmpeg');
    const video = join(apart.folder, 'video.mp4');
    function run(program, ...args) {
      const { stdout, stderr } = spawnSync(join(folder, program), args, {
        env: { LD_DEBUG: 'libs' },
        encoding: 'utf8',
      });
      // What comes before is the shell that runs the script.
      const own = stderr.slice(stderr.indexOf(`search path=${folder}`));
      const loaded = Array.from(own.matchAll(/calling init: (.*)/g), ([, path]) => path);
      expect(loaded).not.toEqual([]);
      expect(loaded.filter((path) => !path.startsWith(folder))).toEqual([]);
      return stdout;
    }
    run('ffmpeg', '-f', 'lavfi', '-i', 'testsrc=duration=1:rate=5:size=64x64', video);
    expect(run('ffprobe', '-show_streams', video)).toContain('nb_frames=5');

    apart.env.PATH = '';
    const film = apart.put('film.mp4', await filmed(1, () => [{ person: 1 }]));
    expect((await apart.json('search', apart.put('id.png', await photoOf(1)), film)).candidates).toHaveLength(1);
    rmSync(folder, { recursive: true });
  },
);
