import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, TOOLS } from '../scripts/node.js';

/** A Python of the benchmarks' own, with these packages. */
export function pythonWith(...packages: string[]): string {
  const home = join(TOOLS, 'peer');
  const python = join(home, 'bin', 'python');
  if (!existsSync(python)) mustRun('python3', ['-m', 'venv', home]);
  mustRun(python, ['-m', 'pip', 'install', ...packages]);
  return python;
}
