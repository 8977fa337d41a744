import { codeOf } from '../../domain/shared/errors.ts';

/** @param name begins with a process's id */
export function isRunning(name: string): boolean {
  try {
    return process.kill(Number.parseInt(name), 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
