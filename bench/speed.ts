// From files to a stored ranking, start-up included: `likeness search` beside a Python pipeline, on the same inputs.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sharp } from '../app/imaging/sharp.ts';
import { mustRun, ROOT, TOOLS } from '../scripts/node.js';
import { DATA, MODELS, scratch } from './places.ts';

const RUNS = 3;
const PHOTOS = globSync(join(DATA, 'lfw/*/*_0001.jpg')).toSorted();
const ID_PHOTO = PHOTOS[0]!;

/** A launch with no people in it, with four LFW photos pasted on. Their faces are about 0.4 of their side. */
async function scenes(count: number, width: number, height: number, sides: number[]): Promise<string> {
  const folder = scratch();
  const ground = await sharp(readFileSync(join(DATA, 'nasa/no-face/expedition_13_launch.jpg')))
    .resize(width, height)
    .toBuffer();
  for (let scene = 0; scene < count; scene++) {
    const layers = sides.map(async (side, i) => ({
      input: await sharp(readFileSync(PHOTOS[scene * sides.length + i]!))
        .resize(side)
        .toBuffer(),
      left: Math.floor((i * width) / sides.length),
      top: (scene * 97 + i * 211) % (height - side),
    }));
    await sharp(ground)
      .composite(await Promise.all(layers))
      .jpeg({ quality: 90 })
      .toFile(join(folder, `${scene}.jpg`));
  }
  return folder;
}

function copies(count: number): string {
  const folder = scratch();
  PHOTOS.slice(1, count + 1).forEach((photo, i) => copyFileSync(photo, join(folder, `${i}.jpg`)));
  return folder;
}

function peerPython(): string {
  const home = join(TOOLS, 'peer');
  const python = join(home, 'bin', 'python');
  if (!existsSync(python)) mustRun('python3', ['-m', 'venv', home]);
  mustRun(python, ['-m', 'pip', 'install', 'numpy', 'onnxruntime', 'opencv-python-headless']);
  return python;
}

function timed(command: string, args: string[]): { seconds: number; faces: number } {
  const start = performance.now();
  const { faces } = JSON.parse(execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe' }));
  return { seconds: (performance.now() - start) / 1000, faces };
}

export async function speed(): Promise<void> {
  const python = peerPython();
  const inputs = {
    '1 small image': copies(1),
    '2,000 small images': copies(2000),
    '200 stills, 1080p': await scenes(200, 1920, 1080, [80, 120, 200, 300]),
    '40 photos, 12 MP': await scenes(40, 4000, 3000, [120, 250, 500, 900]),
  };
  const table = Object.entries(inputs).map(([input, folder]) => {
    const runs = Array.from({ length: RUNS }, () => [
      timed(process.execPath, [
        join(ROOT, 'bin/likeness'),
        '--workspace',
        scratch(),
        '--model',
        'y1',
        '--json',
        'search',
        ID_PHOTO,
        folder,
      ]),
      timed(python, [join(ROOT, 'bench/peer.py'), MODELS, scratch(), ID_PHOTO, folder]),
    ]);
    const [ours, peer] = [0, 1].map(
      (side) => runs.map((run) => run[side]!).toSorted((p, q) => p.seconds - q.seconds)[RUNS >> 1]!,
    );
    const cell = ({ seconds, faces }: ReturnType<typeof timed>): string => `${seconds.toFixed(2)} s, ${faces} faces`;
    return {
      input,
      Likeness: cell(ours!),
      Python: cell(peer!),
      ratio: `${(peer!.seconds / ours!.seconds).toFixed(2)}×`,
    };
  });
  console.table(table);
}
