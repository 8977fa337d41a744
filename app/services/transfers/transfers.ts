// What seats have offered to send, and what waits for them to fetch it. A restart forgets it all, and the seats offer again.
import { randomUUID } from 'node:crypto';
import { codedError, OFFER_AGAIN } from '../../domain/shared/errors.ts';
import { LONGEST_TRANSFER_MS, type OfferedFile } from '../../domain/shared/seats.ts';
import type { Upload } from '../../store/shared/uploads.ts';
import type { Caller, Context } from '../context.ts';

/** Of one account. A further one takes the place of the oldest. */
const MOST_OPEN = 16;

/** A written file that nobody asks for is let go, since no erasure can run while it waits. */
const FETCH_WITHIN_MS = 120_000;

/** The case that files are meant for, as the call that takes them names it. */
export interface Destination {
  galleryId?: number;
  caseName?: string;
  rosterName?: string;
}

export interface Offer {
  way: 'in';
  paths: string[];
  listing: unknown;
  files: OfferedFile[];
  destination: Destination;
  /** By SHA-256: those that the case does not hold already. */
  uploads: Map<string, Upload>;
}

export interface Reservation {
  way: 'out';
  /** The seat's path for it. */
  name: string;
  /** Set once the call has written there. */
  written?: { folder: string; timer: NodeJS.Timeout; release(): Promise<void> };
}

export type Transfer = (Offer | Reservation) & { token?: string; accountId: number | null; beganAt: number };

export class Transfers {
  readonly #open = new Map<string, Transfer>();

  /** @returns its handle, which is good only together with its token */
  open(
    { token, actor: { id: accountId }, asOf = Date.now() }: Pick<Context, 'token' | 'actor' | 'asOf'>,
    transfer: Offer | Reservation,
  ): string {
    const handle = randomUUID();
    this.#open.set(handle, { ...transfer, token, accountId, beganAt: asOf });
    const own = [...this.#open].filter(([, each]) => each.accountId === accountId);
    for (const [oldest] of own.slice(0, -MOST_OPEN)) void this.end(oldest);
    return handle;
  }

  find({ token }: Caller, handle: unknown): Transfer | undefined {
    const transfer = typeof handle === 'string' ? this.#open.get(handle) : undefined;
    const isLive = transfer && transfer.token === token && Date.now() - transfer.beganAt < LONGEST_TRANSFER_MS;
    return isLive ? transfer : undefined;
  }

  require(caller: Caller, handle: unknown): Transfer {
    const transfer = this.find(caller, handle);
    if (transfer) return transfer;
    throw codedError('The server has no such transfer of yours. It may have restarted meanwhile.', OFFER_AGAIN);
  }

  /** The caller as of when it began the first of these transfers. */
  callerOf(caller: Caller, handles: unknown[]): Caller {
    const times = handles.flatMap((handle) => {
      const transfer = this.find(caller, handle);
      // One that is in use is the last to give way.
      if (transfer && this.#open.delete(String(handle))) this.#open.set(String(handle), transfer);
      return transfer?.beganAt ?? [];
    });
    return times.length > 0 ? { ...caller, asOf: Math.min(...times) } : caller;
  }

  /** Keeps what a call has written until it is fetched. */
  hold(handle: string, transfer: Transfer & Reservation, folder: string, release: () => Promise<void>): void {
    const timer = setTimeout(() => void this.end(handle), FETCH_WITHIN_MS).unref();
    this.#open.set(handle, { ...transfer, written: { folder, timer, release } });
  }

  async end(handle: string): Promise<void> {
    const transfer = this.#open.get(handle);
    this.#open.delete(handle);
    if (transfer?.way !== 'out' || !transfer.written) return;
    clearTimeout(transfer.written.timer);
    // What cannot be removed now is cleared when the workspace is next opened.
    await transfer.written.release().catch(() => {});
  }

  async close(): Promise<void> {
    for (const handle of this.#open.keys()) await this.end(handle);
  }
}
