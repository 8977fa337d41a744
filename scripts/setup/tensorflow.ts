import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { firstRoute, installFromCondaForge, outputOf, TOOLS } from '../node.js';
import { MODULES, npm, npmScript } from './steps.ts';

export const TENSORFLOW = '@tensorflow/tfjs-node-gpu';

const PACKAGE = join(MODULES, TENSORFLOW);
const BINDING_FOLDER = join(PACKAGE, 'lib', 'napi-v8');

/** conda-forge's library is CPU only, and later ones need a newer libstdc++ than Debian 12 has. */
async function buildAgainstCondaForge(): Promise<void> {
  const prefix = join(TOOLS, 'tensorflow');
  const deps = join(PACKAGE, 'deps');
  await installFromCondaForge(prefix, 'libtensorflow=2.15.0');
  rmSync(deps, { recursive: true, force: true });
  mkdirSync(deps);
  for (const part of ['lib', 'include']) symlinkSync(join(prefix, part), join(deps, part));

  // npm's settings may name the headers of another Node, and they outrank node-gyp's arguments.
  const nodeHome = dirname(dirname(process.execPath));
  if (existsSync(join(nodeHome, 'include', 'node'))) process.env.npm_config_nodedir = nodeHome;
  const gyp = process.env.npm_config_node_gyp ?? join(npmScript(), '../../node_modules/node-gyp/bin/node-gyp.js');
  const options = ['--module_name=tfjs_binding', `--module_path=${BINDING_FOLDER}`, '--napi_build_version=8'];
  await outputOf(process.execPath, [gyp, 'rebuild', '--jobs=max', ...options], PACKAGE);
}

function mustLoad(): Promise<string> {
  return outputOf(process.execPath, ['--eval', 'require("./")'], PACKAGE);
}

export function installTensorFlow(): Promise<void> {
  return firstRoute({
    "TensorFlow's own download": () => npm(['run', 'install'], PACKAGE).then(mustLoad),
    'conda-forge': () => buildAgainstCondaForge().then(mustLoad),
  });
}
