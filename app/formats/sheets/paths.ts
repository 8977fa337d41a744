// The files that a sheet names. It was often typed on Windows, where letter case does not count, and then moved with its photos.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';

function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

const FILE_URL = /^file:/i;

/** The path in a link. Excel's are seldom proper URLs, as in file:///\\server\a%20b.jpg, so no URL parser reads them. */
export function pathIn(link: string): string {
  return unescape(link.replace(/^file:(\/\/(localhost)?(?=\/))?(\/(?=[a-z]:|\\)|\/\/(?=[a-z]:))?/i, ''));
}

/** Gives the path as typed where it finds no file, so that reading it yields the receipt. */
export type Locate = (typed: string) => { file: string; exists: boolean };

export function fileLocator(sheet: string): Locate {
  const home = dirname(sheet);
  const listings = new Map<string, Map<string, string[]>>();

  function namesLike(folder: string, name: string): string[] {
    if (!listings.has(folder)) listings.set(folder, Map.groupBy(namesIn(folder), folded));
    return listings.get(folder)!.get(folded(name)) ?? [];
  }

  function beside(parts: string[]): string | undefined {
    let path = home;
    for (const part of parts) {
      const like = part === '.' || part === '..' ? [part] : namesLike(path, part);
      const names = like.includes(part) ? [part] : like;
      if (names.length !== 1) return undefined;
      path = join(path, names[0]!);
    }
    return path;
  }

  function find(path: string): string | undefined {
    const isWhole = /^([a-z]:)?\//i.test(path);
    const parts = path.split('/').filter(Boolean);
    const literal = resolve(home, path);
    if (existsSync(literal)) return literal;
    // Of another machine's whole path, the longest end that lies beside the sheet counts. A bare name counts only if
    // the sheet's folder is called as the photo's was, since 1.jpg can be anybody's.
    const ends = isWhole ? parts.map((_, i) => parts.slice(i)) : [parts];
    if (ends.length > 1 && folded(parts.at(-2)!) !== folded(basename(home))) ends.pop();
    return ends.values().map(beside).find(Boolean);
  }

  return (typed) => {
    const unquoted = typed.replace(/^"(.*)"$/, '$1');
    const path = (FILE_URL.test(unquoted) ? pathIn(unquoted) : unquoted).replaceAll('\\', '/');
    const file = find(path) ?? (path.includes('%') ? find(unescape(path)) : undefined);
    return { file: file ?? (/^[a-z]:\//i.test(path) ? typed : resolve(home, path)), exists: file !== undefined };
  };
}

export function fileFinder(sheet: string): (typed: string) => string {
  const locate = fileLocator(sheet);
  return (typed) => locate(typed).file;
}
