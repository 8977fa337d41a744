// How ffmpeg is started on a stream. The import and the player share all of it, and so get the same frames.
import { spawn, type ChildProcess } from 'node:child_process';
import { MOST } from '../../domain/shared/file-kinds.ts';
import { onlyFile, RAW, STREAMED } from './ffmpeg.ts';
import type { Video, VideoStream } from './probe.ts';
import { programAt } from './programs.ts';
import { toneFilters } from './tones.ts';

export interface Footage {
  ffmpeg: string | undefined;
  path: string;
  video: Video;
  stream: VideoStream;
}

/** An output takes only timestamps that rise. */
export const RENUMBERED = 'setpts=N/TB';
export const EACH_FRAME_ONCE = ['-fps_mode', 'passthrough', '-flush_packets', '1'];
export const AS_RAW = [...EACH_FRAME_ONCE, '-noautoscale', '-f', 'rawvideo'];

/** The size of a frame with square pixels, for ffmpeg's `scale`. */
export const SQUARED = { width: 'iw*clip(sar,1,4)', height: 'ih/clip(sar,0.25,1)' };

/** The video brings these about, and would at every resume. Any other signal comes from outside. */
const CRASHES = ['SIGSEGV', 'SIGBUS', 'SIGABRT', 'SIGILL', 'SIGFPE', 'SIGTRAP'];

/** Whether ffmpeg was ended from outside, so that what it gave says nothing of the video. */
export function wasStopped(status: number | null, signal: string | null): boolean {
  // 255 is its status after an interrupt.
  return signal ? !CRASHES.includes(signal) : status === 255;
}

/** The start of a filter graph: every frame of the stream, logged. */
export function decodedFrames({ video, stream }: Footage): string {
  // These formats number their streams as they meet them, which differs for a run that begins midway.
  const name = STREAMED.includes(video.format) && stream.id ? `i:${stream.id}` : stream.index;
  // ffmpeg times a raw stream by its frames' lengths. Its FRAME_RATE will not do: from 6.1 on, that may count fields.
  const fromZero = RAW.includes(video.format) ? 'setpts=PTS-STARTPTS,' : '';
  return `[0:${name}]${fromZero}settb=1/1000,showinfo@decoded=checksum=0`;
}

export function progressiveFrames(footage: Footage, deinterlaces = true): string {
  const deinterlacer = deinterlaces ? 'yadif=deint=interlaced,settb=1/1000,' : '';
  return `${decodedFrames(footage)},${deinterlacer}showinfo@progressive=checksum=0`;
}

/** The filters that make a progressive frame the picture that is searched and stored. */
export function wholeFrames({ stream }: Footage): string[] {
  return [
    `scale='${SQUARED.width}':'${SQUARED.height}':flags=bicubic+accurate_rnd`,
    ...toneFilters(stream.transfer),
    'format=rgb24',
    'showinfo@whole=checksum=0',
    RENUMBERED,
  ];
}

/** Options to begin at a key frame no later than this, counted from the video's start. */
export function seekTo(seconds: number): string[] {
  return ['-noaccurate_seek', '-ss', seconds.toFixed(3)];
}

/** Its log is on pipe 2. Outputs may use 1 and 3. */
export function startDecoder(
  { ffmpeg, path, video, stream }: Footage,
  seek: string[],
  graph: string,
  outputs: string[],
  signal?: AbortSignal,
): ChildProcess {
  // prettier-ignore
  return spawn(programAt(ffmpeg, 'ffmpeg'), [
    '-nostdin', '-hide_banner', '-nostats', '-loglevel', 'repeat+level+info', '-copyts', '-max_pixels', `${MOST.videoMegapixels * 1e6}`,
    // From ffmpeg 8 on, a lost frame of H.265 would take with it all up to the next key frame.
    ...(stream.codec === 'hevc' ? ['-flags', '+output_corrupt'] : []),
    ...seek, '-f', video.format, ...onlyFile(path), '-filter_complex', graph, ...outputs,
  ], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'], windowsHide: true, signal, killSignal: 'SIGKILL',
    env: { ...process.env, FFREPORT: undefined, AV_LOG_FORCE_NOCOLOR: '1' },
  });
}
