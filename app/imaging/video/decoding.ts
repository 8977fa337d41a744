// One run of ffmpeg over a stream. It gives frames whole on one pipe, and every frame small on another.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Size } from '../../domain/faces/geometry.ts';
import { MOST } from '../../domain/shared/file-kinds.ts';
import type { Pixels } from '../pixels.ts';
import { onlyFile, RAW, tidied } from './ffmpeg.ts';
import type { Video, VideoStream } from './probe.ts';
import { programAt } from './programs.ts';
import { Shots, slotExpression, SMALL } from './shots.ts';
import { toneFilters } from './tones.ts';

export interface Footage {
  ffmpeg: string | undefined;
  path: string;
  video: Video;
  stream: VideoStream;
}

/** The video brings these about, and would at every resume. Any other signal comes from outside. */
const CRASHES = ['SIGSEGV', 'SIGBUS', 'SIGABRT', 'SIGILL', 'SIGFPE', 'SIGTRAP'];
/** An output takes only timestamps that rise. */
const RENUMBERED = 'setpts=N/TB';

function graphFor({ video, stream }: Footage, everyFrame: boolean): string {
  const all = [
    // ffmpeg times a raw stream by its frames' lengths. Its FRAME_RATE will not do: from 6.1 on, that may count fields.
    ...(RAW.includes(video.format) ? ['setpts=PTS-STARTPTS'] : []),
    'settb=1/1000',
    'showinfo@decoded=checksum=0',
    'yadif=deint=interlaced',
    'settb=1/1000',
    'showinfo@progressive=checksum=0',
  ];
  const whole = [
    ...(everyFrame ? [] : [`select='not(eq(${slotExpression('t')},${slotExpression('prev_selected_t')}))'`]),
    `scale='iw*clip(sar,1,4)':'ih/clip(sar,0.25,1)':flags=bicubic+accurate_rnd`,
    ...toneFilters(stream.transfer),
    'format=rgb24',
    'showinfo@whole=checksum=0',
    RENUMBERED,
  ];
  // Picking sixteen pixels for each small one takes a fraction of the time of averaging them all.
  const small = [
    `scale=${4 * SMALL.width}:${4 * SMALL.height}:flags=neighbor`,
    'format=gray',
    `scale=${SMALL.width}:${SMALL.height}:flags=area`,
    RENUMBERED,
  ];
  return `[0:${stream.index}]${all.join()},split[a][b];[a]${whole.join()}[whole];[b]${small.join()}[small]`;
}

function start(footage: Footage, seek: number, everyFrame: boolean) {
  const { ffmpeg, path, video, stream } = footage;
  const raw = ['-fps_mode', 'passthrough', '-noautoscale', '-flush_packets', '1', '-f', 'rawvideo'];
  // prettier-ignore
  return spawn(programAt(ffmpeg, 'ffmpeg'), [
    '-nostdin', '-hide_banner', '-nostats', '-loglevel', 'repeat+level+info', '-copyts', '-max_pixels', `${MOST.videoMegapixels * 1e6}`,
    // From ffmpeg 8 on, a lost frame of H.265 would take with it all up to the next key frame.
    ...(stream.codec === 'hevc' ? ['-flags', '+output_corrupt'] : []),
    ...(seek > 0 ? ['-noaccurate_seek', '-ss', `${seek}`] : []), '-f', video.format, ...onlyFile(path),
    '-filter_complex', graphFor(footage, everyFrame), '-map', '[small]', ...raw, 'pipe:3', '-map', '[whole]', ...raw, 'pipe:1',
  ], { stdio: ['ignore', 'pipe', 'pipe', 'pipe'], windowsHide: true, env: { ...process.env, FFREPORT: undefined, AV_LOG_FORCE_NOCOLOR: '1' } });
}

/** What the log and the small picture say of a frame. */
interface Logged {
  milliseconds: number;
  /** Among the frames of this run. */
  number: number;
  /** Set once its small picture has been seen. */
  timed?: boolean;
  /** It is the last of a shot that has no other sample. That shows with the next frame. */
  endsShot?: boolean;
}

export interface Decoded extends Logged {
  pixels: Pixels;
  /** What the decoder complained of since the whole frame before. */
  problem: string | undefined;
  /** A shot has ended with no sample since then, whose frames were not given whole. */
  skipped: boolean;
}

export interface Ending {
  /** How many frames this run had. */
  frames: number;
  /** What went wrong after the last whole frame. */
  problem: string | undefined;
  skipped: boolean;
}

/** Keeps ffmpeg's log and its small pictures in step. Neither ever waits, so ffmpeg waits only on the whole frames. */
class Watch extends EventEmitter<{ news: [] }> {
  readonly wholes: (Size & { frame: Logged; problem: string | undefined })[] = [];
  /** The frames that end a shot, until somebody takes them. */
  readonly shotEnds: Logged[] = [];
  frames = 0;
  problem: string | undefined;
  readonly #shots = new Shots();
  /** The times of the last two that were decoded, the later first. */
  #decoded: (string | undefined)[] = [];
  #recent: Logged[] = [];
  readonly #unseen: Logged[] = [];
  #lastSeen?: Logged;
  #bytes: Buffer = Buffer.alloc(0);

  line(line: string): void {
    const [, which, time, width, height] =
      /^\[[^\]]*?(decoded|progressive|whole) @ \w+\] \[info\] n: *\d+ pts: *(\S+) .* s:(\d+)x(\d+) /.exec(line) ?? [];
    if (which === 'decoded') {
      this.frames++;
      this.#decoded = [time, this.#decoded[0]];
    } else if (which === 'progressive') {
      // The deinterlacer holds one frame back.
      const frame = { milliseconds: Number(time), number: this.frames - (this.#decoded[1] === time ? 2 : 1) };
      this.#recent = [...this.#recent.slice(-3), frame];
      this.#unseen.push(frame);
    } else if (which) {
      const frame = this.#recent.findLast(({ milliseconds }) => Object.is(milliseconds, Number(time)))!;
      this.wholes.push({ frame, width: Number(width), height: Number(height), problem: this.problem });
      this.problem = undefined;
    } else if (/^(\[[^\]]*\] )*\[(error|fatal)\]/.test(line) && !line.startsWith('[rawvideo'))
      this.problem ??= tidied(line);
    if (which) this.small();
  }

  small(chunk?: Buffer): void {
    if (chunk) this.#bytes = Buffer.concat([this.#bytes, chunk]);
    for (const size = SMALL.width * SMALL.height; this.#bytes.length >= size && this.#unseen.length > 0;) {
      const frame = this.#unseen.shift()!;
      const { timed, endsShot } = this.#shots.next(this.#bytes.subarray(0, size), frame.milliseconds);
      if (endsShot) this.#endShot();
      frame.timed = timed;
      this.#lastSeen = frame;
      this.#bytes = this.#bytes.subarray(size);
    }
    this.emit('news');
  }

  #endShot(): void {
    this.#lastSeen!.endsShot = true;
    this.shotEnds.push(this.#lastSeen!);
  }

  end(): void {
    if (this.#shots.lacksSample) this.#endShot();
  }

  /** Whether a shot ended before this frame. Each is told of once. */
  takeShotEndsBefore(number: number): boolean {
    return this.shotEnds.splice(0, this.shotEnds.filter((frame) => frame.number < number).length).length > 0;
  }
}

/**
 * The samples of a stream from about `seek` on, and then how it ended.
 * @param everyFrame slower, but the samples that end a shot come too. Without it, they are only told of as `skipped`.
 */
export async function* decoded(footage: Footage, seek: number, everyFrame: boolean): AsyncGenerator<Decoded | Ending> {
  const child = start(footage, seek, everyFrame);
  const [, wholes, log, smalls] = child.stdio.map((pipe) => (pipe instanceof Readable ? pipe : undefined));
  const closed = once(child, 'close');
  closed.catch(() => {});
  const watch = new Watch();
  const open = new Set(['log', 'small']);
  function close(pipe: string): void {
    open.delete(pipe);
    watch.emit('news');
  }
  createInterface(log!)
    .on('line', (line) => watch.line(line))
    .on('close', () => close('log'));
  smalls!.on('data', (chunk: Buffer) => watch.small(chunk)).on('close', () => close('small'));
  async function until(known: () => boolean): Promise<void> {
    while (!known() && open.size > 0) await once(watch, 'news');
  }

  /** A frame that is no sample by its time waits for the next, which shows whether it ends a shot. */
  let held: { frame: Logged; pixels: Pixels } | undefined;
  let complaint: string | undefined;
  function* sample(frame: Logged, pixels: Pixels): Generator<Decoded> {
    const skipped = watch.takeShotEndsBefore(frame.number) && !everyFrame;
    yield { ...frame, pixels, problem: complaint, skipped };
    complaint = undefined;
  }

  try {
    let data = new Uint8Array();
    let filled = 0;
    const chunks: AsyncIterable<Buffer> = wholes!;
    for await (let chunk of chunks) {
      while (chunk.length > 0) {
        await until(() => watch.wholes.length > 0);
        const { frame, problem, ...size } = watch.wholes[0]!;
        if (filled === 0) data = new Uint8Array(3 * size.width * size.height);
        const copied = chunk.copy(data, filled);
        [chunk, filled] = [chunk.subarray(copied), (filled + copied) % data.length];
        if (filled > 0) continue;
        watch.wholes.shift();
        await until(() => frame.timed !== undefined);
        if (held?.frame.endsShot) yield* sample(held.frame, held.pixels);
        complaint ??= problem;
        held = everyFrame && !frame.timed ? { frame, pixels: { ...size, data } } : undefined;
        if (!held) yield* sample(frame, { ...size, data });
      }
    }
    const [status, signal] = await closed;
    // 255 is its status after an interrupt.
    if (!CRASHES.includes(signal) && (signal || status === 255))
      throw new Error('ffmpeg was stopped before the end of a video. Resume the import.');
    watch.end();
    if (held?.frame.endsShot) yield* sample(held.frame, held.pixels);
    const failure = status === 0 ? undefined : `ffmpeg ended with status ${status}`;
    yield {
      frames: watch.frames,
      problem: signal ? `ffmpeg crashed on it, with ${signal}` : (complaint ?? watch.problem ?? failure),
      skipped: watch.takeShotEndsBefore(Infinity) && !everyFrame,
    };
  } finally {
    child.kill('SIGKILL');
  }
}
