// The diagnostic log, for whoever maintains Likeness. It holds only words that stand in the source, and numbers. An error's
// message may name a person or a file, so only its type, its code and the places in the program are kept.
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import electronLog from 'electron-log/node';
import { codeOf } from '../../domain/shared/errors.ts';
import { OWNER_ONLY } from '../../formats/files/files.ts';
import { PACKAGE_JSON } from '../shared/settings.ts';

/** At this size the log becomes the older one, which it replaces. */
const LARGEST_BYTES = 1e6;

/** The older first. */
export const LOG_FILES = ['likeness.old.log', 'likeness.log'] as const;

const PROGRAM = new URL('.', pathToFileURL(PACKAGE_JSON));
const PLACES = [PROGRAM.href, fileURLToPath(PROGRAM), 'likeness://app/'];

export interface Failure {
  name: string;
  message: string;
  stack?: string;
}

/** The frames of a stack that lie in the program, relative to its folder. */
function framesOf({ stack = '', message }: Failure): string[] {
  return stack
    .replace(message, '')
    .split('\n')
    .flatMap((line) => {
      const [, name = '', path = ''] = /^\s+at (?:async )?(?:([\w$.#<> ]+) \()?(.+:\d+:\d+)\)?$/.exec(line) ?? [];
      const place = PLACES.find((each) => path.startsWith(each));
      return place ? `${name} ${path.slice(place.length)}`.trim() : [];
    });
}

function wordOrNothing(text: string): string | undefined {
  return /^(\w*Error|[A-Z][A-Z_\d]+)$/.test(text) ? text : undefined;
}

function traceOf(error: unknown): object | undefined {
  if (!(error instanceof Error)) return undefined;
  return {
    type: wordOrNothing(error.name),
    code: wordOrNothing(codeOf(error)),
    stack: framesOf(error),
    cause: traceOf(error.cause),
  };
}

export class DiagnosticLog {
  readonly #logger;

  constructor(folder: string) {
    this.#logger = electronLog.create({ logId: folder });
    const { console, file } = this.#logger.transports;
    // A log that cannot be written must not disturb the work, nor what a command prints.
    console.level = false;
    console.writeFn = () => {};
    file.setAppName('likeness');
    file.resolvePathFn = () => join(folder, LOG_FILES[1]);
    file.format = '{text}';
    file.maxSize = LARGEST_BYTES;
    file.writeOptions = { flag: 'a', mode: OWNER_ONLY.file, encoding: 'utf8' };
  }

  /** @param event words from the source, never a user's */
  note(event: string, figures: Record<string, number> = {}, error?: unknown): void {
    this.#logger.info(
      JSON.stringify({ at: new Date(), process: process.pid, event, ...figures, error: traceOf(error) }),
    );
  }

  failure(event: string, error: unknown): void {
    this.note(event, {}, error);
  }
}
