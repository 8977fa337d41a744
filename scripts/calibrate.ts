// Reproduces a calibration in models/calibrations: LFW's training half, less the people who are also in MFR2.
import { join } from 'node:path';
import { runOrExit } from './setup/steps.ts';

const [model = 'y1'] = process.argv.slice(2);
const data = process.env.LIKENESS_TEST_DATA;
if (!data) throw new Error('Set LIKENESS_TEST_DATA to the folder that holds lfw and mfr2.');

const options = ['--exclude', join(data, 'mfr2'), '--output', join('models', 'calibrations', `${model}.json`)];
runOrExit([process.execPath, 'bin/likeness', '--model', model, 'calibrate', join(data, 'lfw'), ...options]);
