// The peers live under .tools, apart from the product's dependencies.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, TOOLS } from '../../scripts/node.js';

const HOME = join(TOOLS, 'peers');

/** @returns a Python that has these packages */
export function pythonWith(name: string, packages: string[]): string {
  const python = join(HOME, name, process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  if (!existsSync(python)) mustRun('python3', ['-m', 'venv', join(HOME, name)]);
  mustRun(python, ['-m', 'pip', 'install', '--quiet', ...packages]);
  return python;
}

/** @returns the folder that holds these npm packages. They find TensorFlow in the project's own node_modules. */
export function nodeModulesWith(packages: string[]): string {
  const [prefix, modules] = [join(HOME, 'js'), join(HOME, 'js', 'node_modules')];
  if (!packages.every((name) => existsSync(join(modules, name)))) {
    mkdirSync(prefix, { recursive: true });
    writeFileSync(join(prefix, 'package.json'), '{ "private": true }\n');
    mustRun('npm', ['install', '--ignore-scripts', '--prefix', prefix, ...packages]);
  }
  return modules;
}
