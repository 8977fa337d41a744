// The real parts that a machine may lack, and the tests that are left out without each.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..', '..');
export const MODELS = process.env.LIKENESS_MODELS ?? '';
export const DATA = process.env.LIKENESS_TEST_DATA ?? '';
export const ELECTRON = process.env.LIKENESS_TEST_ELECTRON ?? '';

export const SFACE = 'face_recognition_sface_2021dec_int8bq.onnx';

/** Stills to search: LFW strangers, with the person sought at place `at`. */
export function stillsAmong(strangers, at = 0) {
  return readdirSync(join(DATA, 'lfw'))
    .filter((name) => name.startsWith('Al'))
    .slice(0, strangers)
    .map((name) => join(DATA, 'lfw', name, `${name}_0001.jpg`))
    .toSpliced(at, 0, join(DATA, 'nasa/candid/peggy_whitson.jpg'));
}

export const has = {
  data:
    ['lfw', 'london', 'nasa', 'formats', 'mfr2', 'profiles'].every((set) => existsSync(join(DATA, set))) &&
    [SFACE, 'w600k_mbf.onnx', 'model-0000.params', 'yunet_n_dynamic.onnx'].every((file) =>
      existsSync(join(MODELS, file)),
    ),
  ffmpeg: spawnSync('ffprobe', ['-version']).status === 0,
  electron: existsSync(ELECTRON),
  systemd: spawnSync('systemd-analyze', ['--version']).status === 0,
  tensorflow: existsSync(join(ROOT, 'node_modules', '.likeness', 'TensorFlow')),
};

export const LEFT_OUT = {
  data: 'No real weights and photos (LIKENESS_MODELS, LIKENESS_TEST_DATA). Left out: LFW accuracy, the calibration, London, face sizes and formats, y1 conversion and parity, and the main job in the window on real photos.',
  ffmpeg: 'No ffmpeg. Left out: videos, and the image formats that it writes for the tests.',
  electron: 'No Electron or no display. Left out: every test of the window.',
  systemd: "No systemd-analyze. Left out: the server's systemd unit.",
  tensorflow: 'No TensorFlow binding. Left out: tfjs parity, tensor counts and all training.',
};
