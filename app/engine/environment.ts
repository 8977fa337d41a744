import { getCompileCacheDir } from 'node:module';
import { setFlagsFromString } from 'node:v8';

/** Sets what the native libraries read from the environment. Only the main thread can, so it does before any worker starts. */
export function quietenLibraries(): void {
  // onnxruntime's own builds would keep an identifier of the machine, and send it to Microsoft with figures of each session.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
}

/** Readies the process for worker threads, and gives the environment to start them with. */
export function prepareForWorkers(): Record<string, string> {
  quietenLibraries();
  // Without this, V8 13 sizes a worker's heap by its few objects alone, and collects all of it for every other image.
  if (process.versions.v8.startsWith('13.')) setFlagsFromString('--external-memory-accounted-in-global-limit');
  // Else each worker collects its whole heap several times while it loads its networks.
  setFlagsFromString('--initial-old-space-size=64');
  // Workers keep compiled code between runs if the main thread does.
  const settings = Object.entries({ NODE_COMPILE_CACHE: getCompileCacheDir(), ...process.env });
  return Object.fromEntries(settings.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}
