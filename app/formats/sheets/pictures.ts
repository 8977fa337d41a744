// The pictures of a worksheet, and where each lies. hucre tells neither Excel's pictures in cells nor a drawing's offsets.
import type { Sheet } from 'hucre';
import type { Inside } from '../../domain/imports/imports.ts';
import { axesOf, type Axis, type Extent } from './axis.ts';
import { partOfType, type Parts, type Relation } from './parts.ts';
import { allAt, isTrueAt, numberAt, startTags, textAt, type Xml } from './xml.ts';

/** In the workbook, or a file that it links to; or why it cannot serve as a photo. */
export type Content = { inside: Inside } | { link: string } | { problem: string };

export interface Floating {
  content: Content;
  down: Extent;
  across: Extent;
  /** The row that it is tied to, which may be hidden. */
  anchorRow?: number;
}

export interface Pictures {
  inCells: { content: Content; y: number; x: number }[];
  floating?: { pictures: Floating[]; rows: Axis; columns: Axis };
}

type Relations = Map<string | undefined, Relation>;

const MISSING = { problem: 'Its picture is not stored in the workbook. Insert it from a file.' };
const GROUPED = { problem: 'Its picture is grouped with other shapes, so its place is unclear. Ungroup them.' };
const CROPPED = {
  problem:
    'Its picture is cropped, and the hidden part may show somebody else. Use Compress Pictures to delete the cropped areas.',
};
/** A crop that leaves less may have picked one of two people. */
const LEAST_UNCROPPED = 0.6;

function contentOf(parts: Parts, relation: Relation | undefined): Content {
  if (relation?.isExternal) return { link: relation.target };
  const inside = relation && parts.entry(relation.target);
  return inside ? { inside } : MISSING;
}

function contentOfFill(parts: Parts, relations: Relations, fill: Xml | undefined): Content {
  const cut = (side: string): number => Math.max(0, numberAt(fill, `srcRect/@${side}`)) / 100_000;
  if ((1 - cut('l') - cut('r')) * (1 - cut('t') - cut('b')) < LEAST_UNCROPPED) return CROPPED;
  return contentOf(parts, relations.get(textAt(fill, 'blip/@embed|@link')));
}

/** Excel's "Place in Cell": a cell's `vm` leads through the metadata to a rich value, which has its picture's number. */
async function richValues(parts: Parts, book: Relations, worksheet: string): Promise<Pictures['inCells']> {
  const treeOf = (type: string): Promise<Xml> => parts.tree(partOfType(book, type));
  if (!partOfType(book, 'rdrichvalue')) return [];
  const { parseCellRef } = await import('hucre');
  const metadata = await treeOf('sheetmetadata');
  const isRich = (xml: Xml): boolean => textAt(xml, '@name') === 'XLRICHVALUE';
  const type = 1 + allAt(metadata, 'metadataTypes/metadataType').findIndex(isRich);
  const blocks = allAt(metadata, 'valueMetadata/bk');
  const futures = allAt(allAt(metadata, 'futureMetadata').find(isRich), 'bk');
  const values = allAt(await treeOf('rdrichvalue'), 'rv');
  const structures = allAt(await treeOf('rdrichvaluestructure'), 's');
  const ids = allAt(await treeOf('richvaluerel'), 'rel').map((rel) => textAt(rel, '@id'));
  const relations = await parts.relationsOf(partOfType(book, 'richvaluerel'));

  return (await startTags(worksheet, 'c', String.raw`\svm=`)).flatMap((cell) => {
    const record = allAt(blocks[numberAt(cell, '@vm') - 1], 'rc').find((each) => numberAt(each, '@t') === type);
    const value = values[numberAt(futures[numberAt(record, '@v', -1)], 'extLst/ext/rvb/@i', -1)];
    const structure = structures[numberAt(value, '@s', -1)];
    // Other rich values are such as a place or a share's price.
    if (structure && !/image/i.test(textAt(structure, '@t') ?? '')) return [];
    const number = allAt(value, 'v')[allAt(structure, 'k/@n').indexOf('_rvRel:LocalImageIdentifier')];
    const { row: y, col: x } = parseCellRef(textAt(cell, '@r') ?? 'A1');
    return { y, x, content: contentOf(parts, relations.get(ids[Number(number)])) };
  });
}

/** WPS Office's pictures in cells, which a formula calls by name. */
async function namedPictures(parts: Parts, book: Relations, { cells }: Sheet): Promise<Pictures['inCells']> {
  const part = partOfType(book, 'cellimage');
  if (!part) return [];
  const relations = await parts.relationsOf(part);
  const pictures = allAt(await parts.tree(part), 'cellImage/pic');
  const fills = new Map(pictures.map((pic) => [textAt(pic, 'nvPicPr/cNvPr/@name'), allAt(pic, 'blipFill')[0]]));
  return [...(cells ?? [])].flatMap(([key, { formula = '' }]) => {
    const name = /DISPIMG\("([^"]+)"/.exec(formula)?.[1];
    if (!name) return [];
    const [y, x] = key.split(',').map(Number);
    return { y: y!, x: x!, content: contentOfFill(parts, relations, fills.get(name)) };
  });
}

/** An anchor has a corner in a cell or at a position, and then a second corner or a size. */
function extentOf(anchor: Xml, axis: Axis, line: 'row' | 'col', coordinate: 'x' | 'y'): Extent {
  const corner = (name: string): number | undefined =>
    allAt(anchor, name).map((at) => axis.position(numberAt(at, line), numberAt(at, `${line}Off`)))[0];
  const start = corner('from') ?? numberAt(anchor, `pos/@${coordinate}`);
  return [start, Math.max(start, corner('to') ?? start + numberAt(anchor, `ext/@c${coordinate}`))];
}

const ANCHORS = 'twoCellAnchor|oneCellAnchor|absoluteAnchor';

function fillsIn(shapes: Xml): Xml[] {
  const visible = (kind: string): Xml[] =>
    allAt(shapes, kind).filter((shape) => !isTrueAt(shape, 'nvPicPr|nvSpPr|nvGrpSpPr/cNvPr/@hidden'));
  return [
    ...visible('pic|sp').flatMap((shape) => [...allAt(shape, 'blipFill'), ...allAt(shape, 'spPr/blipFill')]),
    ...visible('grpSp').flatMap(fillsIn),
  ];
}

async function floatingPictures(parts: Parts, part: string, worksheet: string): Promise<Pictures['floating']> {
  const [tag] = await startTags(worksheet, 'drawing');
  const name = tag && (await parts.relationsOf(part)).get(textAt(tag, '@id'))?.target;
  if (!name) return undefined;
  const [drawing, relations, axes] = await Promise.all([parts.tree(name), parts.relationsOf(name), axesOf(worksheet)]);
  const anchors = [drawing, ...allAt(drawing, 'AlternateContent/Choice')].flatMap((each) => allAt(each, ANCHORS));
  const pictures = anchors.flatMap((anchor) => {
    const [fill] = fillsIn(anchor);
    if (!fill) return [];
    return {
      content: allAt(anchor, 'grpSp').length > 0 ? GROUPED : contentOfFill(parts, relations, fill),
      down: extentOf(anchor, axes.rows, 'row', 'y'),
      across: extentOf(anchor, axes.columns, 'col', 'x'),
      anchorRow: allAt(anchor, 'from/row').map(Number)[0],
    };
  });
  return { pictures, ...axes };
}

export async function picturesOn(parts: Parts, sheet: Sheet): Promise<Pictures> {
  const workbook = partOfType(await parts.relationsOf(), 'officedocument');
  const book = await parts.relationsOf(workbook);
  const listed = allAt(await parts.tree(workbook), 'sheets/sheet').find((each) => textAt(each, '@name') === sheet.name);
  const part = book.get(textAt(listed, '@id'))?.target ?? '';
  const worksheet = parts.text(part);
  return {
    inCells: [...(await richValues(parts, book, worksheet)), ...(await namedPictures(parts, book, sheet))],
    floating: await floatingPictures(parts, part, worksheet),
  };
}
