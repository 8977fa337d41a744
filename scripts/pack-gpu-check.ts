// `npm run pack-gpu-check -- FILE`: one archive that runs the GPU benchmark on a Linux machine with nothing installed.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { sharedLibrariesOf } from '../app/formats/bundle/shared-libraries.ts';
import { PHOTOS } from '../bench/gpu.ts';
import { DATA, inWorkbench, scratch } from '../bench/places.ts';
import { GROUND } from '../bench/scenes.ts';
import { ROOT } from './node.js';
import { MANIFEST, npm } from './setup/steps.ts';

const MOST_MIB = 64;

/** For documents, rare formats, reports, training and serving, which load only when used, and for another runtime. */
const UNUSED_PACKAGES =
  /pdfium|magick|wasm32|typst|echarts|tensorflow|electron(?!-log)|bare-|fastify|undici|openapi|x509|reflect-metadata/;
const UNUSED_FILES =
  /\.(map|d\.[cm]?ts)$|\/(darwin|win32|arm64|deps|protobufjs\/cli|zip\.js\/dist)$|musl|(darwin|win32|arm64)[^/]*\.node$/;

const CHECK = `#!/bin/sh
cd "$(dirname "$0")"
LIKENESS_MODELS="$PWD/weights" LIKENESS_TEST_DATA="$PWD/data" exec runtime/bin/node bench/index.ts gpu
`;

const [file] = process.argv.slice(2);
if (!file || existsSync(file)) throw new Error('Name a new file to write, such as gpu-check.tar.xz.');
if (process.platform !== 'linux') throw new Error('The archive is for Linux, and is packed there.');

const folder = join(scratch(), 'likeness-gpu-check');

function add(from: string, to: string): void {
  mkdirSync(dirname(join(folder, to)), { recursive: true });
  cpSync(from, join(folder, to), { recursive: true, dereference: true, filter: (path) => !UNUSED_FILES.test(path) });
}

/** Node, and those of its libraries that came with it. */
function addRuntime(): void {
  const home = dirname(dirname(realpathSync(process.execPath)));
  add(process.execPath, 'runtime/bin/node');
  for (const library of sharedLibrariesOf(process.execPath).filter((path) => path.startsWith(home)))
    add(library, join('runtime/lib', basename(library)));
  execFileSync('strip', globSync(join(folder, 'runtime/*/*')));
}

async function addPackages(): Promise<void> {
  const names = Object.keys({ ...MANIFEST.dependencies, ...MANIFEST.optionalDependencies });
  const selector = names
    .filter((name) => !UNUSED_PACKAGES.test(name))
    .flatMap((name) => [`:root > [name="${name}"]`, `:root > [name="${name}"] .prod`]);
  const packages: { location: string }[] = JSON.parse(await npm(['query', selector.join(', ')]));
  for (const { location } of packages.filter((each) => !UNUSED_PACKAGES.test(each.location)))
    add(join(ROOT, location), location);
}

const { towers, detector } = await inWorkbench({}, ({ models }) => models.model());
const london = join(DATA, 'london', 'neutral_front');
const photos = readdirSync(london).toSorted().slice(0, PHOTOS);
addRuntime();
await addPackages();
for (const name of ['package.json', 'app', 'bench', 'scripts', 'models']) add(join(ROOT, name), name);
for (const path of [...towers.spot.paths, ...detector.paths]) add(path, join('weights', basename(path)));
for (const path of [GROUND, ...photos.map((name) => join(london, name))]) add(path, join('data', relative(DATA, path)));
writeFileSync(join(folder, 'check'), CHECK, { mode: 0o755 });

execFileSync('tar', ['-cJf', resolve(file), '-C', dirname(folder), basename(folder)], {
  env: { ...process.env, XZ_OPT: '-T0 --x86 --lzma2=preset=7' },
});
const mebibytes = statSync(file).size / 2 ** 20;
if (mebibytes >= MOST_MIB) throw new Error(`${file} has ${mebibytes.toFixed(1)} MiB, which is not under ${MOST_MIB}.`);
console.log(`${file} has ${mebibytes.toFixed(1)} MiB. Unpack it, and run ${basename(folder)}/check.`);
