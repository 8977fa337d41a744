// The files that a sheet names. It was often typed on Windows, where letter case does not count, and then moved with its photos.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/** Gives the path as typed where it finds no file, so that reading it yields the receipt. */
export function fileFinder(sheet: string): (typed: string) => string {
  const listings = new Map<string, Map<string, string[]>>();

  function namesLike(folder: string, name: string): string[] {
    try {
      if (!listings.has(folder)) listings.set(folder, Map.groupBy(readdirSync(folder), folded));
      return listings.get(folder)!.get(folded(name)) ?? [];
    } catch {
      return [];
    }
  }

  function beside(parts: string[]): string | undefined {
    let path = dirname(sheet);
    for (const part of parts) {
      const names = existsSync(join(path, part)) ? [part] : namesLike(path, part);
      if (names.length !== 1) return undefined;
      path = join(path, names[0]!);
    }
    return path;
  }

  return (typed) => {
    const path = typed.replace(/^"(.*)"$/, '$1').replaceAll('\\', '/');
    const literal = resolve(dirname(sheet), path);
    const parts = path.split('/').filter(Boolean);
    if (existsSync(literal)) return literal;
    // Of another machine's whole path, the longest end that lies beside the sheet counts. A bare name counts only if
    // the sheet's folder is called as the photo's was, since 1.jpg can be anybody's.
    const ends = /^([a-z]:)?\//i.test(path) ? parts.map((_, i) => parts.slice(i)) : [parts];
    if (ends.length > 1 && folded(parts.at(-2)!) !== folded(basename(dirname(sheet)))) ends.pop();
    return ends.values().map(beside).find(Boolean) ?? (/^[a-z]:\//i.test(path) ? typed : literal);
  };
}
