// The JavaScript peers on TensorFlow's native binding, one single-threaded process a core, with only detection and
// embedding switched on. Usage: tfjs.ts PEER NODE_MODULES OUTPUT ID_PHOTO FOLDER. Saves the embeddings, prints the faces.
import { fork } from 'node:child_process';
import { on, once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Tensor } from '@tensorflow/tfjs-node-gpu';

interface Face {
  box: number[];
  embedding: number[];
}

type Finder = (image: Tensor) => Promise<Face[]>;

const [peer = '', modules = '', output = '', idPhoto = '', folder = ''] = process.argv.slice(2);
const home = join(modules, '@vladmandic', peer);

/** Their builds for tfjs-node-gpu, which with a libtensorflow for the CPU is tfjs-node. */
const library = () => createRequire(import.meta.url)(join(home, 'dist', `${peer}.node-gpu.js`));

async function human(): Promise<Finder> {
  const off = { enabled: false };
  const instance = new (library().Human)({
    backend: 'tensorflow',
    modelBasePath: pathToFileURL(join(home, 'models')).href,
    cacheSensitivity: 0,
    ...Object.fromEntries(['filter', 'body', 'hand', 'gesture', 'object'].map((part) => [part, off])),
    face: { detector: { maxDetected: 20, minConfidence: 0.2 }, mesh: off, iris: off, emotion: off },
  });
  await instance.load();
  return async (image) => (await instance.detect(image)).face.map(({ box, embedding }: Face) => ({ box, embedding }));
}

async function faceApi(): Promise<Finder> {
  const api = library();
  for (const net of ['ssdMobilenetv1', 'faceLandmark68TinyNet', 'faceRecognitionNet'])
    await api.nets[net].loadFromDisk(join(home, 'model'));
  // Its tiny detector finds as many of these faces only at a size at which it is slower than this one.
  const options = new api.SsdMobilenetv1Options({ minConfidence: 0.3 });
  type Found = { detection: { box: Record<'x' | 'y' | 'width' | 'height', number> }; descriptor: Float32Array };
  return async (image) =>
    (await api.detectAllFaces(image, options).withFaceLandmarks(true).withFaceDescriptors()).map(
      ({ detection: { box }, descriptor }: Found) => ({
        box: [box.x, box.y, box.width, box.height],
        embedding: [...descriptor],
      }),
    );
}

async function work(): Promise<void> {
  const { tf } = await import('../../app/engine/backends/tfjs/tensorflow.ts');
  const find = await (peer === 'human' ? human() : faceApi());
  const files = on(process, 'message');
  process.send!([]);
  for await (const [file] of files) {
    const image = tf.node.decodeJpeg(readFileSync(file), 3);
    process.send!(await find(image).finally(() => image.dispose()));
  }
}

async function share(): Promise<void> {
  const files = [idPhoto, ...readdirSync(folder).map((name) => join(folder, name))].values();
  const env = { ...process.env, TF_NUM_INTRAOP_THREADS: '1', TF_NUM_INTEROP_THREADS: '1', OMP_NUM_THREADS: '1' };
  const found: (Face & { file: string })[] = [];
  async function core(): Promise<void> {
    const child = fork(import.meta.filename, process.argv.slice(2), {
      env,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    await once(child, 'message');
    for (const file of files) {
      child.send(file);
      const [faces]: Face[][] = await once(child, 'message');
      if (file !== idPhoto) found.push(...faces!.map((face) => ({ ...face, file })));
    }
    child.kill();
    await once(child, 'exit');
  }
  await Promise.all(Array.from({ length: availableParallelism() }, core));
  writeFileSync(join(output, 'spots.bin'), Float32Array.from(found.flatMap(({ embedding }) => embedding)));
  console.log(JSON.stringify({ candidates: found.map(({ file, box }) => ({ file, box })) }));
}

await (process.send ? work() : share());
