import { readFile } from 'node:fs/promises';
import { isRejection } from '../../domain/shared/receipts.ts';
import { inspectSource } from '../../formats/files/sources.ts';

/** By how the title begins in its metadata. Signing or annotating it adds a second index, and makes it somebody's work. */
export async function isOwnPdf(path: string, title: string): Promise<boolean> {
  const source = await inspectSource(path);
  if (isRejection(source) || source.format !== 'PDF') return false;
  const pdf = await readFile(path);
  return (
    pdf.includes(`<rdf:li xml:lang="x-default">${title}`) &&
    pdf.includes('<xmp:CreatorTool>Typst') &&
    pdf.indexOf('startxref') === pdf.lastIndexOf('startxref')
  );
}
