// What this machine has for running TensorFlow on a GPU.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

/** What libtensorflow 2.9, the one that tfjs-node-gpu downloads, opens: the driver, CUDA 11 and cuDNN 8. */
// prettier-ignore
const CUDA_LIBRARIES: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['libcuda.so.1', 'libcudart.so.11.0', 'libcublas.so.11', 'libcublasLt.so.11', 'libcufft.so.10',
    'libcurand.so.10', 'libcusolver.so.11', 'libcusparse.so.11', 'libcudnn.so.8'],
  win32: ['nvcuda.dll', 'cudart64_110.dll', 'cublas64_11.dll', 'cublasLt64_11.dll', 'cufft64_10.dll',
    'curand64_10.dll', 'cusolver64_11.dll', 'cusparse64_11.dll', 'cudnn64_8.dll'],
};

/** None if the program is not there. */
function linesFrom(program: string, args: string[]): Promise<string[]> {
  return promisify(execFile)(program, args, { timeout: 10_000 }).then(
    ({ stdout }) => stdout.trim().split(/\r?\n/),
    () => [],
  );
}

export function nvidiaCards(): Promise<string[]> {
  return linesFrom('nvidia-smi', ['--query-gpu=name', '--format=csv,noheader']);
}

export async function missingCudaLibraries(): Promise<string[]> {
  const known = new Set((await linesFrom('/sbin/ldconfig', ['-p'])).map((line) => line.trim().split(' ')[0]));
  const folders = process.env[process.platform === 'win32' ? 'PATH' : 'LD_LIBRARY_PATH']?.split(delimiter) ?? [];
  return (CUDA_LIBRARIES[process.platform] ?? []).filter(
    (name) => !known.has(name) && !folders.some((folder) => existsSync(join(folder, name))),
  );
}
