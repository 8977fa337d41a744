// What is meant by a file or a subject that somebody names for erasure.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { cleanName, letters } from '../domain/names.ts';
import type { ErasureTarget, Holdings } from '../domain/records.ts';
import { sha256OfFile } from '../store/files.ts';
import { listHoldings } from './erasure.ts';
import type { Context } from './workbench.ts';

function subjectIn({ subjects }: Holdings, typed: string): number {
  const subject = subjects.find(({ name }) => name === cleanName(typed));
  if (subject) return subject.id;
  // A roster's subject has their reference in their name.
  const near = subjects.find(({ name }) => letters(name).includes(letters(typed)));
  throw new Error(`There is no such subject in this case.${near ? ` Did you mean "${near.name}"?` : ''}`);
}

/** A file that came by several paths is held under the first, so any other is found by its bytes. */
async function fileIn({ files }: Holdings, typed: string): Promise<string> {
  const [named, other] = files.filter(({ file, sha256 }) => [typed, resolve(typed)].includes(file) || sha256 === typed);
  if (other)
    throw new Error(
      `The case has held several files under that name. Give a SHA-256, such as ${named!.sha256} or ${other.sha256}.`,
    );
  if (named) return named.sha256;
  const bytes = statSync(typed, { throwIfNoEntry: false })?.isFile() && (await sha256OfFile(typed));
  const copy = files.find(({ sha256 }) => sha256 === bytes);
  if (copy) return copy.sha256;
  throw new Error(
    'There is no such file in this case. Give a copy of it, its SHA-256, or the path that it was first imported from.',
  );
}

export async function targetNamed(
  context: Context,
  caseId: number,
  { file, subject }: { file?: string; subject?: string },
): Promise<ErasureTarget> {
  const holdings = listHoldings(context, caseId);
  if (subject !== undefined) return { caseId, subjectId: subjectIn(holdings, subject) };
  return file === undefined ? { caseId } : { caseId, sha256: await fileIn(holdings, file) };
}
