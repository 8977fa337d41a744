// Two people may edit one thing at once. A client sends only the parts that its user changed, and what it had shown of them.
import { keysOf } from './keyed.ts';
import { codedError, CONFLICT } from './errors.ts';

export type Seen = Record<string, unknown>;

function shown(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  const text = [value].flat().join(', ');
  return text === '' ? 'empty' : `“${text}”`;
}

/**
 * Fails if a part is no longer as the client saw it.
 * @param labels what a user calls each part
 */
export function requireAsSeen<Part extends string>(
  now: Record<NoInfer<Part>, unknown>,
  seen: Seen | undefined,
  labels: Record<Part, string>,
): void {
  const changes = keysOf(labels)
    .filter((part) => seen && part in seen && JSON.stringify(seen[part]) !== JSON.stringify(now[part]))
    .map((part) => `${labels[part]} is now ${shown(now[part])}`);
  if (changes.length === 0) return;
  throw codedError(
    `Nothing was saved, because somebody else has changed this meanwhile: ${changes.join('; ')}. To replace that, do it again.`,
    CONFLICT,
  );
}
