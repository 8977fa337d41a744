import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mustRun, ROOT } from '../node.js';

export const MODULES = join(ROOT, 'node_modules');

/** Does `work` unless `stamp` records that it was already done for the same `inputs`. */
export async function once(title: string, stamp: string, inputs: string, work: () => unknown): Promise<void> {
  const digest = createHash('sha256').update(inputs).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(`${title}…`);
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

/** npm's own script, which runs the same way on every system. */
export function npmScript(): string {
  const script = process.env.npm_execpath;
  if (!script) throw new Error('Run this through npm, as in "npm run setup".');
  return script;
}

export function npm(args: string[], cwd = ROOT): void {
  mustRun(process.execPath, [npmScript(), ...args], cwd);
}

/** The command line that runs a program installed from npm. */
export function tool(name: string, ...args: string[]): [string, ...string[]] {
  return [process.execPath, npmScript(), 'exec', '--no', '--loglevel=error', '--', name, ...args];
}

/** Runs a command with its output shown, and ends this process if it fails. */
export function runOrExit([command, ...args]: [string, ...string[]]): void {
  const { error, status } = spawnSync(command, args, { cwd: ROOT, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
