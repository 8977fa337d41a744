// Finding ffmpeg and ffprobe, and telling their faults from a recording's.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Rejection } from '../../domain/shared/receipts.ts';

const PROGRAMS = ['ffmpeg', 'ffprobe'] as const;
type Program = (typeof PROGRAMS)[number];

/** Homebrew's and MacPorts'. Only a shell puts them on the path, so an app that Finder or a launcher starts lacks them. */
const OFF_THE_PATH = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin', '/home/linuxbrew/.linuxbrew/bin'];

/** ffmpeg 5.1 is the first with -fps_mode. A build from git has no release number, so its libavformat tells. */
const OLDEST = { release: '5.1', major: 59, minor: 27 };
const LONGEST_START_MS = 60_000;

const NEEDS = `Videos need ffmpeg ${OLDEST.release} or later`;
const INSTALL =
  'Install a current, full build ("winget install ffmpeg", "brew install ffmpeg" or "sudo apt install ffmpeg"), or set LIKENESS_FFMPEG to the folder of one. Then retry.';

/**
 * Looked for each time, so that a retry finds what has just been installed.
 * @param folder without one, the system's path is searched, and then `elsewhere`
 */
export function programAt(folder: string | undefined, name: Program, elsewhere = OFF_THE_PATH): string {
  if (folder) return join(folder, name);
  if (process.platform === 'win32') return name;
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...elsewhere];
  return folders.map((each) => join(each, name)).find(existsSync) ?? name;
}

function whyTooOld(stdout: string): string | undefined {
  const [, release] = /^ff\w+ version (\S+)/.exec(stdout) ?? [];
  const [, major, minor] = /^libavformat +(\d+)\. *(\d+)/m.exec(stdout) ?? [];
  const isOld = (Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) < 0;
  return isOld ? `${NEEDS}, and this computer's is ${release}, which is too old.` : undefined;
}

function faultOf(program: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(program, ['-version'], { timeout: LONGEST_START_MS, windowsHide: true }, (error, stdout, stderr) => {
      if (!error) return resolve(whyTooOld(stdout));
      if (error.code === 'ENOENT') return resolve(`${NEEDS}, which was not found.`);
      // A signal with no complaint says nothing of the program.
      if (error.signal && !stderr) return resolve(undefined);
      return resolve(`${NEEDS}, and ${program} does not start (${stderr.trim().split('\n')[0] || error.code}).`);
    });
  });
}

/** Why this computer's ffmpeg can read no video, and what to do, if so. */
export async function whyUnfit(folder: string | undefined): Promise<string | undefined> {
  const fault = (await Promise.all(PROGRAMS.map((name) => faultOf(programAt(folder, name))))).find(Boolean);
  return fault && `${fault} ${INSTALL}`;
}

/** Some builds leave out H.264 and H.265 for their patents. A codec that ffmpeg does not know at all is called `none`. */
const LACKING = /Unrecognized option|No such filter|no decoder found for: (?!none)|Decoder \(codec (?!none)/;

/** If ffmpeg's complaint is of something that its own build lacks. */
export function rejectionOfFfmpeg(complaint = ''): Rejection | undefined {
  if (!LACKING.test(complaint)) return undefined;
  return {
    status: 'unreadable',
    reason: `This computer's ffmpeg lacks something that it takes to decode this video. ${INSTALL} (${complaint})`,
  };
}
