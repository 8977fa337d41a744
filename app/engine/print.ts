// Sets a document as PDF/A with Typst, which shapes any script with the machine's fonts.
import { join } from 'node:path';
import type { Document } from '../domain/shared/documents.ts';
import { messageOf } from '../domain/shared/errors.ts';
import { explainLoadFailure } from './native-code.ts';

/** The document arrives as data, so nothing in it is ever read as markup. */
const TEMPLATE = `
#let doc = json(bytes(sys.inputs.document))
#set document(title: doc.title, date: auto)
#set text(font: ("Noto Sans", "Segoe UI", "Helvetica Neue", "DejaVu Sans"), size: 9pt, lang: "en")
#set page(paper: "a4", margin: (x: 18mm, y: 24mm),
  header: text(8pt, weight: "bold", doc.header),
  footer: context text(7pt, grid(columns: (1fr, auto), gutter: 1em, doc.footer, counter(page).display("1 / 1", both: true))))
#set table(stroke: (x: none, y: 0.4pt + luma(190)), inset: (x: 3pt, y: 4pt))
#show regex("[0-9a-f]{64}"): it => it.text.clusters().chunks(32).map(part => box(text(0.85em, part.join()))).join()
#show regex("[!-~]{33,63}|[!-~]{65,}"): it => it.text.clusters().chunks(16).map(part => box(part.join())).join()
#text(17pt, weight: "bold", doc.title)
#for part in doc.blocks {
  if "heading" in part { heading(level: part.level, part.heading) }
  if "text" in part { par(text(weight: if part.at("strong", default: false) { "bold" } else { "regular" }, part.text)) }
  if "facts" in part { table(columns: (1fr, 4fr), ..part.facts.flatten()) }
  if "rows" in part {
    text(7.5pt, table(columns: part.widths.map(width => width * 1fr), table.header(..part.rows.first().map(strong)), ..part.rows.slice(1).flatten()))
  }
  if "csv" in part { pdf.attach(part.attachment, bytes(part.csv), relationship: "data", mime-type: "text/csv", description: part.attachment) }
  if "pictures" in part {
    grid(columns: (1fr, 1fr, 1.6fr), gutter: 6pt, ..part.pictures.map(picture => block(breakable: false, width: 100%, {
      image(picture.jpeg, alt: picture.caption, width: 100%, height: 45mm, fit: "contain")
      text(7.5pt, picture.caption)
    })))
  }
  if "svg" in part { block(breakable: false, { image(part.svg, alt: part.caption, width: 65%); text(7.5pt, part.caption) }) }
  if "bars" in part {
    let at(share) = 100% * calc.min(1, share / part.end)
    let bar(each) = box(width: 100%, height: 11pt, fill: luma(240), {
      place(horizon, rect(width: at(each.value), height: 7pt, fill: rgb("#56b4e9")))
      place(horizon, dx: at(each.interval.first()), line(length: at(each.interval.last()) - at(each.interval.first()), stroke: 0.8pt))
      if "mark" in part { place(dx: at(part.mark), line(angle: 90deg, length: 11pt, stroke: 1pt + rgb("#d55e00"))) }
    })
    let scale = box(width: 100%, [0% #h(1fr) #calc.round(50 * part.end)% #h(1fr) #calc.round(100 * part.end)%])
    block(breakable: part.bars.len() > 20, text(7.5pt, grid(columns: (1fr, 3fr), gutter: 3pt, align: horizon,
      grid.cell(colspan: 2, strong(part.caption)), ..part.bars.map(each => (each.label, bar(each))).flatten(), [], scale)))
  }
}`;

function codePoints(text: string): string {
  return Array.from(text, (char) => `[U+${char.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}]`).join('');
}

/** @returns also whether some characters had no font on this machine, and stand as their code points */
export async function print(document: Document): Promise<{ pdf: Uint8Array; lackedFonts: boolean }> {
  const { NodeCompiler } = await import('@myriaddreamin/typst-ts-node-compiler').catch(explainLoadFailure);
  const compiler = NodeCompiler.create({ workspace: import.meta.dirname });
  const names = new Map<unknown, string>();
  function addImage(bytes: Uint8Array, ending: string): void {
    const name = names.get(bytes) ?? `/${names.size}.${ending}`;
    names.set(bytes, name);
    compiler.mapShadow(join(import.meta.dirname, name), Buffer.from(bytes));
  }
  for (const block of document.blocks) {
    if ('svg' in block) addImage(block.svg, 'svg');
    if ('pictures' in block) for (const { jpeg } of block.pictures) addImage(jpeg, 'jpg');
  }

  // Only part 3 of the standard allows a sheet inside.
  const pdfStandard = document.blocks.some((block) => 'csv' in block) ? 'a-3b' : 'a-2b';

  function set(text: (given: string) => string): Uint8Array {
    const data = JSON.stringify(document, function (this: Record<string, unknown>, key, value: unknown) {
      if (names.has(this[key])) return names.get(this[key]);
      return typeof value === 'string' && key !== 'csv'
        ? text(value.replaceAll(/(?!\n)[\p{Cc}\p{Bidi_Control}\p{Co}\p{Cs}\p{Cn}\uFEFF]/gu, codePoints))
        : value;
    });
    return compiler.pdf({ mainFileContent: TEMPLATE, inputs: { document: data } }, { pdfStandard });
  }

  try {
    return { pdf: set((text) => text), lackedFonts: false };
  } catch (error) {
    // PDF/A refuses to print an empty box, and quotes each character that would be one.
    const lacking = new Set(
      [...messageOf(error).matchAll(/the text `(.+?)` could not be displayed/gu)].flatMap(([, text]) =>
        Array.from(text!),
      ),
    );
    if (lacking.size === 0) throw error;
    const spelt = (char: string): string => (lacking.has(char) || /\p{M}/u.test(char) ? codePoints(char) : char);
    return { pdf: set((text) => text.replaceAll(/\P{ASCII}/gu, spelt)), lackedFonts: true };
  }
}
