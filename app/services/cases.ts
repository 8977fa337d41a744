import { cleanName } from '../domain/names.ts';
import type { Case, Stamp } from '../domain/records.ts';
import type { Store } from '../store/workspace.ts';
import type { Context } from './workbench.ts';

function addCase(store: Store, name: string, stamp: Stamp): Case {
  const id = store.cases.add(name, stamp);
  store.galleries.add(id, 'id', 'ID photos');
  store.galleries.add(id, 'spot', 'Stills');
  return { id, name, ...stamp };
}

export function listCases(context: Context): Case[] {
  return context.read((store) => store.cases.list());
}

export function createCase(context: Context, typed: string): Case {
  const name = cleanName(typed);
  return context.write((store, stamp) => {
    if (store.cases.named(name)) throw new Error(`There is already a case named ${name}.`);
    return addCase(store, name, stamp);
  });
}

export function openOrCreateCase(context: Context, typed: string): Case {
  const name = cleanName(typed);
  return context.write((store, stamp) => store.cases.named(name) ?? addCase(store, name, stamp));
}
