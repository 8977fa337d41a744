// One run of ffmpeg over a stream. It gives frames whole on one pipe, and every frame small on another.
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Size } from '../../domain/faces/geometry.ts';
import type { Pixels } from '../pixels.ts';
import { ByteReader } from './byte-reader.ts';
import {
  AS_RAW,
  progressiveFrames,
  RENUMBERED,
  seekTo,
  startDecoder,
  wasStopped,
  wholeFrames,
  type Footage,
} from './decoder.ts';
import { FrameLog, type LoggedFrame } from './frame-log.ts';
import { Shots, slotExpression, SMALL } from './shots.ts';

function start(footage: Footage, seek: number, everyFrame: boolean) {
  const whole = [
    ...(everyFrame ? [] : [`select='not(eq(${slotExpression('t')},${slotExpression('prev_selected_t')}))'`]),
    ...wholeFrames(footage),
  ];
  // Picking sixteen pixels for each small one takes a fraction of the time of averaging them all.
  const small = [
    `scale=${4 * SMALL.width}:${4 * SMALL.height}:flags=neighbor`,
    'format=gray',
    `scale=${SMALL.width}:${SMALL.height}:flags=area`,
    RENUMBERED,
  ];
  const graph = `${progressiveFrames(footage)},split[a][b];[a]${whole.join()}[whole];[b]${small.join()}[small]`;
  const outputs = ['-map', '[small]', ...AS_RAW, 'pipe:3', '-map', '[whole]', ...AS_RAW, 'pipe:1'];
  return startDecoder(footage, seek > 0 ? seekTo(seek) : [], graph, outputs);
}

/** What the log and the small picture say of a frame. */
interface Logged extends LoggedFrame {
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
  readonly log = new FrameLog();
  readonly #shots = new Shots();
  readonly #unseen: Logged[] = [];
  #lastSeen?: Logged;
  #bytes: Buffer = Buffer.alloc(0);

  line(line: string): void {
    const told = this.log.read(line);
    if (told?.stage === 'progressive') this.#unseen.push(told.frame);
    if (told?.stage === 'whole') this.wholes.push({ frame: told.frame, ...told.size, problem: this.log.takeProblem() });
    if (told) this.small();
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
    const bytes = new ByteReader(wholes!);
    for (;;) {
      await until(() => watch.wholes.length > 0);
      const whole = watch.wholes.shift();
      const data = whole && (await bytes.take(3 * whole.width * whole.height));
      if (!data) break;
      const { frame, problem, ...size } = whole;
      await until(() => frame.timed !== undefined);
      if (held?.frame.endsShot) yield* sample(held.frame, held.pixels);
      complaint ??= problem;
      held = everyFrame && !frame.timed ? { frame, pixels: { ...size, data } } : undefined;
      if (!held) yield* sample(frame, { ...size, data });
    }
    await bytes.drain();
    const [status, signal] = await closed;
    if (wasStopped(status, signal)) throw new Error('ffmpeg was stopped before the end of a video. Resume the import.');
    watch.end();
    if (held?.frame.endsShot) yield* sample(held.frame, held.pixels);
    const failure = status === 0 ? undefined : `ffmpeg ended with status ${status}`;
    yield {
      frames: watch.log.frames,
      problem: signal ? `ffmpeg crashed on it, with ${signal}` : (complaint ?? watch.log.takeProblem() ?? failure),
      skipped: watch.takeShotEndsBefore(Infinity) && !everyFrame,
    };
  } finally {
    child.kill('SIGKILL');
  }
}
