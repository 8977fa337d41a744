// From files to a stored ranking, start-up included: `likeness search` with its defaults, beside its peer on the same inputs.
import { copyFileSync, globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Size } from '../app/domain/faces/geometry.ts';
import { quietenLibraries } from '../app/engine/environment.ts';
import { ROOT } from '../scripts/node.js';
import { pythonWith } from './peers/install.ts';
import { DATA, inWorkbench, scratch } from './places.ts';
import { foundText, sittersOf, writeScene, type Sighting, type Sitter } from './scenes.ts';
import { watch, type Watched } from './watch.ts';

const RUNS = 3;
const [ID_PHOTO = '', ...PHOTOS] = globSync(join(DATA, 'lfw/*/*_0001.jpg')).toSorted();
const LEAST_WIDTH = 32;

interface Input {
  folder: string;
  /** The pasted faces. The photos' bystanders are not among them. */
  truth?: Sighting[];
}

type Program = (folder: string) => string[];
type Run = Watched & { faces: Sighting[] };

/** @param widths of each scene's faces */
async function scenes(sitters: Sitter[], count: number, size: Size, widths: number[]): Promise<Input> {
  const folder: string = scratch();
  const truth: Sighting[] = [];
  for (let scene = 0; scene < count; scene++) {
    const photos = widths.map((width, i) => {
      const sitter = sitters[(scene * widths.length + i) % sitters.length]!;
      const side = Math.min(Math.ceil(width / sitter.box[2]), size.width / widths.length);
      const at = [(i * size.width) / widths.length, (scene * 97 + i * 211) % (size.height - side)] as const;
      return { ...sitter, side, at };
    });
    truth.push(...(await writeScene(join(folder, `${scene}.jpg`), size, photos)));
  }
  return { folder, truth };
}

function copies(count: number): Input {
  const folder = scratch();
  PHOTOS.slice(0, count).forEach((photo, i) => copyFileSync(photo, join(folder, `${i}.jpg`)));
  return { folder };
}

async function run(command: string[]): Promise<Run> {
  const watched = await watch(command);
  return { ...watched, faces: JSON.parse(watched.output).candidates };
}

function median(runs: Run[]): Run {
  return runs.toSorted((p, q) => p.seconds - q.seconds)[runs.length >> 1]!;
}

const likeness: Program = (folder) => {
  const options = ['--workspace', scratch(), '--json'];
  return [process.execPath, join(ROOT, 'bin/likeness'), ...options, 'search', ID_PHOTO, folder, '--top', '10000'];
};

async function race(name: string, { folder, truth }: Input, python: Program) {
  const own: Run[] = [];
  const peer: Run[] = [];
  for (let turn = 0; turn < RUNS; turn++) {
    own.push(await run(likeness(folder)));
    peer.push(await run(python(folder)));
  }
  const ours = median(own);
  const theirs = median(peer);

  const figures = ({ seconds, megabytes, faces }: Run) => ({
    Seconds: Number(seconds.toFixed(2)),
    'Peak MB': Math.round(megabytes),
    Faces: faces.length,
    ...(truth && { 'Pasted faces found': foundText(truth, faces) }),
  });
  const against = ({ seconds, faces }: Run) => ({
    'Likeness is': `${(seconds / ours.seconds).toFixed(2)}×`,
    'Its faces that Likeness finds': foundText(faces, ours.faces),
    [`Those from ${LEAST_WIDTH} px`]: foundText(
      faces.filter(({ box }) => box[2] >= LEAST_WIDTH),
      ours.faces,
    ),
  });
  console.log(name);
  console.table({
    Likeness: figures(ours),
    Python: { ...figures(theirs), ...against(theirs) },
  });
}

export async function speed(): Promise<void> {
  quietenLibraries();
  const interpreter = pythonWith('onnxruntime', ['numpy', 'onnxruntime', 'opencv-python-headless']);
  const recogniser = join(scratch(), 'recogniser.onnx');
  const { sitters, detector } = await inWorkbench({}, async (context) => {
    const stock = await context.models.stock();
    // The peer gets the weights worked out as floats.
    writeFileSync(recogniser, await context.engine.run('convert', stock.towers.spot));
    return { sitters: await sittersOf(context, PHOTOS.slice(0, 800)), detector: stock.detector.paths[0]! };
  });
  const script = join(import.meta.dirname, 'peers', 'pipeline.py');
  const python: Program = (folder) => [interpreter, script, detector, recogniser, scratch(), ID_PHOTO, folder];

  const stills = await scenes(sitters, 200, { width: 1920, height: 1080 }, [LEAST_WIDTH, 48, 80, 120]);
  const photos = await scenes(sitters, 40, { width: 4000, height: 3000 }, [48, 100, 200, 360]);
  await race('1 small image', copies(1), python);
  await race('2,000 small images', copies(2000), python);
  await race('200 stills, 1080p', stills, python);
  await race('40 photos, 12 MP', photos, python);
}
