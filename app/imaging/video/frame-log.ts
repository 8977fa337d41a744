// What ffmpeg's log says of each frame. A frame's number is its place in this log, for the import and the player alike.
import type { Size } from '../../domain/faces/geometry.ts';
import { tidied } from './ffmpeg.ts';

export interface LoggedFrame {
  milliseconds: number;
  /** Among the frames of this run. */
  number: number;
  isKey: boolean;
}

/** A frame is logged as it is decoded, as it leaves the deinterlacer and, if it is given out, as that picture. */
interface Told {
  stage: 'decoded' | 'progressive' | 'whole';
  frame: LoggedFrame;
  size: Size;
}

const FRAME = /^\[[^\]]*?(decoded|progressive|whole) @ \w+\] \[info\] n: *\d+ pts: *(\S+) .* s:(\d+)x(\d+) /;

export class FrameLog {
  /** How many have been decoded. */
  frames = 0;
  #problem: string | undefined;
  /** The times of the last two that were decoded, the later first. */
  #decoded: (string | undefined)[] = [];
  #recent: LoggedFrame[] = [];

  read(line: string): Told | undefined {
    const [, stage, time, width, height] = FRAME.exec(line) ?? [];
    if (!stage) {
      if (/^(\[[^\]]*\] )*\[(error|fatal)\]/.test(line) && !line.startsWith('[rawvideo'))
        this.#problem ??= tidied(line);
      return undefined;
    }
    const size = { width: Number(width), height: Number(height) };
    const facts = { milliseconds: Number(time), isKey: line.includes(' iskey:1') };
    if (stage === 'decoded') {
      this.#decoded = [time, this.#decoded[0]];
      return { stage, size, frame: { ...facts, number: this.frames++ } };
    }
    if (stage === 'progressive') {
      // The deinterlacer holds one frame back.
      const frame = { ...facts, number: this.frames - (this.#decoded[1] === time ? 2 : 1) };
      this.#recent = [...this.#recent.slice(-3), frame];
      return { stage, size, frame };
    }
    const frame = this.#recent.findLast(({ milliseconds }) => Object.is(milliseconds, facts.milliseconds))!;
    return { stage: 'whole', size, frame };
  }

  /** The decoder's first complaint since this was last asked. */
  takeProblem(): string | undefined {
    const problem = this.#problem;
    this.#problem = undefined;
    return problem;
  }
}
