// What native libraries need of the system. Windows says only "The specified module could not be found".
import { messageOf } from '../domain/shared/errors.ts';

const NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  win32:
    'On Windows it needs the latest Microsoft Visual C++ Redistributable. Install vc_redist.x64.exe from https://aka.ms/vs/17/release/vc_redist.x64.exe (on Arm, vc_redist.arm64.exe), and start Likeness again.',
  darwin: 'On a Mac it needs macOS 14 or later, and Apple silicon.',
};

/** For the `catch` of an import of native code. */
export function explainLoadFailure(error: unknown): never {
  const needs = NEEDS[process.platform];
  if (!needs) throw error;
  throw new Error(`A part of Likeness could not be loaded. ${needs} (${messageOf(error).split('\n')[0]})`, {
    cause: error,
  });
}
