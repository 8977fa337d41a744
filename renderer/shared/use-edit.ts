import { useRef, useState } from 'react';
import { codeOf, CONFLICT, type Seen } from '../../app/contract/index.ts';

/**
 * For a form that somebody else may fill in at the same time. Only the parts that its user has changed are saved, and the
 * engine refuses them if they are no longer as this user saw them. The form then keeps its text, and saving again goes through.
 * @param typed what the form starts with
 * @param stored the same parts as the engine holds them
 * @param readAgain gives them as it holds them now
 */
export function useEdit<Typed extends Record<string, unknown>>(
  typed: Typed,
  stored: object,
  readAgain: () => Promise<object>,
) {
  const before = useRef({ typed, seen: { ...stored } });
  const [initial] = useState(typed);
  async function edit<Result>(
    now: Typed,
    save: (changes: Partial<Typed>, seen: Seen) => Promise<Result>,
  ): Promise<Result> {
    const changed = Object.keys(now).filter(
      (part) => JSON.stringify(now[part]) !== JSON.stringify(before.current.typed[part]),
    );
    const changedOf = (whole: object): any =>
      Object.fromEntries(Object.entries(whole).filter(([part]) => changed.includes(part)));
    const catchUp = async (): Promise<unknown> => Object.assign(before.current.seen, changedOf(await readAgain()));
    try {
      const result = await save(changedOf(now), changedOf(before.current.seen));
      before.current.typed = now;
      await catchUp().catch(() => {});
      return result;
    } catch (error) {
      if (codeOf(error) === CONFLICT) await catchUp();
      throw error;
    }
  }
  // A field that followed somebody else's change would count as this user's.
  return { initial, save: edit };
}
