// Runs a program, and measures its time and the memory of all its processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const SAMPLE_EVERY_MS = 250;

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // It has just ended, or this is not Linux.
    return '';
  }
}

/** The proportional set size, which counts a page that several processes share once. */
function megabytesUnder(pid: string): number {
  const own = Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) * 1.024e-3;
  const children = globSync(`/proc/${pid}/task/${pid}/children`).flatMap((path) => read(path).match(/\d+/g) ?? []);
  return children.reduce((sum, child) => sum + megabytesUnder(child), own);
}

export interface Watched {
  seconds: number;
  /** The highest of its samples. Only Linux gives them. */
  megabytes: number;
  output: string;
}

export async function watch([program = '', ...args]: string[]): Promise<Watched> {
  const start = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let megabytes = 0;
  const sampling = setInterval(
    () => (megabytes = Math.max(megabytes, megabytesUnder(`${child.pid}`))),
    SAMPLE_EVERY_MS,
  );
  const [output, errors, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]).finally(() => clearInterval(sampling));
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed:\n${errors}`);
  return { seconds: (performance.now() - start) / 1000, megabytes, output };
}
