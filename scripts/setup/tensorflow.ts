import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { firstRoute, installFromCondaForge, mustRun, TOOLS } from '../node.js';
import { MODULES, npm, npmScript } from './steps.ts';

const PACKAGE = join(MODULES, '@tensorflow', 'tfjs-node-gpu');
const BINDING_FOLDER = join(PACKAGE, 'lib', 'napi-v8');

/** conda-forge's library is CPU only, and later ones need a newer libstdc++ than Debian 12 has. */
function buildAgainstCondaForge(): void {
  const prefix = join(TOOLS, 'tensorflow');
  const deps = join(PACKAGE, 'deps');
  installFromCondaForge(prefix, 'libtensorflow=2.15.0');
  rmSync(deps, { recursive: true, force: true });
  mkdirSync(deps);
  for (const part of ['lib', 'include']) symlinkSync(join(prefix, part), join(deps, part));

  // npm's settings may name the headers of another Node, and they outrank node-gyp's arguments.
  const nodeHome = dirname(dirname(process.execPath));
  if (existsSync(join(nodeHome, 'include', 'node'))) process.env.npm_config_nodedir = nodeHome;
  const gyp = process.env.npm_config_node_gyp ?? join(npmScript(), '../../node_modules/node-gyp/bin/node-gyp.js');
  const options = ['--module_name=tfjs_binding', `--module_path=${BINDING_FOLDER}`, '--napi_build_version=8'];
  mustRun(process.execPath, [gyp, 'rebuild', '--jobs=max', ...options], PACKAGE);
}

function mustLoad(): void {
  mustRun(process.execPath, ['--eval', 'require("./")'], PACKAGE);
}

export function installTensorFlow(): Promise<void> {
  return firstRoute({
    "TensorFlow's own download": () => {
      npm(['run', 'install'], PACKAGE);
      mustLoad();
    },
    'conda-forge': () => {
      buildAgainstCondaForge();
      mustLoad();
    },
  });
}
