// A gallery's members by when they were taken. Every page needs the whole order, so the last few asked for are kept.
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Page } from '../../domain/shared/records.ts';
import { instantFinder } from '../../domain/shared/times.ts';
import type { Member } from '../../store/cases/galleries.ts';
import type { Store } from '../../store/workspace.ts';
import type { Context } from '../context.ts';

/** Times are read for so many positions without a pause. */
const AT_ONCE = 2048;
/** A member is one number, its time above its position, since those sort without a comparison function. */
const POSITION_BITS = 30;
/** The other 34 bits hold the seconds of the years 1698 to 2242. A clock that says more counts as saying that. */
const FARTHEST = 2 ** 33 - 2;
const UNKNOWN = FARTHEST + 1;
const GALLERIES_KEPT = 16;

interface Order {
  key: string;
  /** It holds the members below this position. */
  through: number;
  sorted: BigInt64Array;
}

const orders = new WeakMap<Store, LRUCache<number, Promise<Order | undefined>>>();

async function upToDate(context: Context, id: number, before?: Order): Promise<Order> {
  const { key, joined, zone } = context.read((store) => {
    const { epoch, joined: all } = store.galleries.state(id);
    // An import can bring a clock for a file that was there before, so its end counts too.
    const caseId = store.galleries.caseOf(id)!;
    const clocks = store.imports
      .list(caseId)
      .map((each) => [each.clockOffset, store.jobs.on('import', each.id)?.state]);
    const caseZone = store.cases.zoneOf(caseId);
    return {
      joined: all,
      zone: caseZone,
      key: JSON.stringify([id, epoch, clocks, caseZone, store.typedTimes.state(caseId)]),
    };
  });
  const held = before?.key === key ? before : { key, through: 0, sorted: new BigInt64Array() };
  if (held.through === joined) return held;

  if (joined > 2 ** POSITION_BITS)
    throw new Error('This gallery has held over a thousand million faces, which cannot be put in order of time.');

  const members = new BigInt64Array(held.sorted.length + joined - held.through);
  members.set(held.sorted);
  let { length } = held.sorted;
  const instantOf = instantFinder(zone);
  for (let from = held.through; from < joined; from += AT_ONCE) {
    const times = context.read((store) => store.galleries.timesBetween(id, from, Math.min(joined, from + AT_ONCE)));
    for (const { position, seconds, isInstant } of times) {
      const instant =
        seconds === null ? UNKNOWN : Math.max(-FARTHEST, Math.min(FARTHEST, isInstant ? seconds : instantOf(seconds)));
      members[length++] = (BigInt(Math.round(instant)) << BigInt(POSITION_BITS)) | BigInt(position);
    }
    await setImmediate();
  }
  return { key, through: joined, sorted: members.subarray(0, length).toSorted() };
}

export async function pageByTime(context: Context, id: number, page: Page): Promise<Member[]> {
  const { offset, limit } = page;
  const workspace = context.read((store) => store);
  const kept = orders.get(workspace) ?? new LRUCache({ max: GALLERIES_KEPT });
  orders.set(workspace, kept);
  const order = Promise.resolve(kept.get(id)).then((before) => upToDate(context, id, before));
  kept.set(
    id,
    order.catch(() => undefined),
  );
  const members = [...(await order).sorted.subarray(offset, limit < 0 ? undefined : offset + limit)];
  return context.read((store) =>
    members.flatMap((member) => store.galleries.memberAt(id, Number(BigInt.asUintN(POSITION_BITS, member))) ?? []),
  );
}
