// Workbooks with links and pictures, in the XML that Excel and WPS Office write.
import { zipOf } from './media.ts';

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
/** A row's height and a column's width, unless they are set. */
const ROW = 190_500;
const COLUMN = 609_600;

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
const each = (list, write) => list.map(write).join('');

function relations(list) {
  const relation = ([type, target, external], i) =>
    `<Relationship Id="rId${i}" Type="${type.startsWith('http') ? type : `${OFFICE}/${type}`}" Target="${escaped(target)}"${external ? ' TargetMode="External"' : ''}/>`;
  return `<?xml version="1.0"?>\r\n<Relationships>${each(list, relation)}</Relationships>`;
}

function corner(name, row, column) {
  const [y, x] = [Math.floor(row), Math.floor(column)];
  return `<xdr:${name}><xdr:col>${x}</xdr:col><xdr:colOff>${Math.round((column - x) * COLUMN)}</xdr:colOff><xdr:row>${y - 1}</xdr:row><xdr:rowOff>${Math.round((row - y) * ROW)}</xdr:rowOff></xdr:${name}>`;
}

function pic(i, { crop = '', name = '', linked }: any) {
  return `<xdr:pic><xdr:nvPicPr><xdr:cNvPr id="${i}" name="${name}"/></xdr:nvPicPr><xdr:blipFill><a:blip r:${linked ? 'link' : 'embed'}="rId${i}"/><a:srcRect ${crop}/></xdr:blipFill></xdr:pic>`;
}

/** Rows count from 1 and columns from 0, and a fraction is an offset. */
function anchor({ rows: [top, bottom], columns: [left, right] = [1, 2], kind = 'twoCell', grouped, ...rest }, i) {
  const size = `<xdr:ext cx="${(right - left) * COLUMN}" cy="${(bottom - top) * ROW}"/>`;
  const place = {
    twoCell: corner('from', top, left) + corner('to', bottom, right),
    oneCell: corner('from', top, left) + size,
    absolute: `<xdr:pos x="${left * COLUMN}" y="${(top - 1) * ROW}"/>${size}`,
  }[kind];
  const shape = grouped ? `<xdr:grpSp>${pic(i, rest)}</xdr:grpSp>` : pic(i, rest);
  return `<xdr:${kind}Anchor>${place}${shape}<xdr:clientData/></xdr:${kind}Anchor>`;
}

/**
 * @param rows a cell is a text, or has a `text` with a `link` or a `formula`, or names its `picture` or its `wps` picture
 * @param media the pictures' bytes by name. Any other picture holds its own name.
 */
export function workbookOf(rows, { floating = [], media = {}, rowAttributes = {}, merges = [] }: any = {}) {
  const [links, rich, wps]: any[][] = [[], [], []];
  function cell(given, at) {
    const {
      text = '',
      link,
      formula,
      shared,
      picture,
      wps: named,
    } = typeof given === 'string' ? ({ text: given } as any) : given;
    if (link) links.push({ at, link });
    if (picture) return `<c r="${at}" t="e" vm="${rich.push(picture)}"><v>#VALUE!</v></c>`;
    if (named) return cell({ formula: `_xlfn.DISPIMG("ID_${wps.push(named)}",1)`, text: '=DISPIMG("ID",1)' }, at);
    if (formula === undefined) return `<c r="${at}" t="inlineStr"><is><t>${escaped(text)}</t></is></c>`;
    return `<c r="${at}" t="str"><f${shared ? ' t="shared" si="0"' : ''}>${escaped(formula)}</f><v>${escaped(text)}</v></c>`;
  }
  const data = each(
    rows,
    (row, y) =>
      `<row r="${y + 1}" ${rowAttributes[y + 1] ?? ''}>${each(row, (given, x) => cell(given, `${'ABCDEFGH'[x]}${y + 1}`))}</row>`,
  );
  const images = (names, folder = '../media') => relations(names.map((name) => ['image', `${folder}/${name}`]));
  const names = [...rich, ...wps, ...floating.flatMap(({ picture }) => picture ?? [])];
  // The lists are in different orders, as they are after editing, so that each step must be followed.
  const last = rich.length - 1;
  return zipOf({
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml':
      '<workbook><sheets><sheet name="Notes" r:id="rId0"/><sheet name="A &amp; B" r:id="rId1"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': relations([
      ['worksheet', 'worksheets/sheet2.xml'],
      ['worksheet', '/xl/worksheets/sheet1.xml'],
      ['sheetMetadata', 'metadata.xml'],
      ['rdRichValue', 'richData/rdrichvalue.xml'],
      ['rdRichValueStructure', 'richData/rdrichvaluestructure.xml'],
      ['richValueRel', 'richData/richValueRel.xml'],
      ['http://www.wps.cn/officeDocument/2020/cellImage', 'cellimages.xml'],
    ]),
    'xl/worksheets/sheet2.xml': '<worksheet><sheetData/></worksheet>',
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${data}</sheetData><mergeCells>${each(merges, (ref) => `<mergeCell ref="${ref}"/>`)}</mergeCells><hyperlinks>${each(links, ({ at }, i) => `<hyperlink ref="${at}" r:id="rId${i + 1}"/>`)}</hyperlinks><drawing r:id="rId0"/></worksheet>`,
    'xl/worksheets/_rels/sheet1.xml.rels': relations([
      ['drawing', '../drawings/drawing1.xml'],
      ...links.map(({ link }) => ['hyperlink', link, true]),
    ]),
    'xl/drawings/drawing1.xml': `<xdr:wsDr>${each(floating, anchor)}</xdr:wsDr>`,
    'xl/drawings/_rels/drawing1.xml.rels': relations(
      floating.map(({ picture, linked }) => ['image', linked ?? `../media/${picture}`, linked]),
    ),
    'xl/metadata.xml': `<metadata><metadataTypes><metadataType name="XLDAPR"/><metadataType name="XLRICHVALUE"/></metadataTypes><futureMetadata name="XLDAPR"><bk/></futureMetadata><futureMetadata name="XLRICHVALUE">${each(rich, (_, i) => `<bk><extLst><ext><xlrd:rvb i="${last - i}"/></ext></extLst></bk>`)}</futureMetadata><valueMetadata>${each(rich, (_, i) => `<bk><rc t="2" v="${last - i}"/></bk>`)}</valueMetadata></metadata>`,
    'xl/richData/rdrichvalue.xml': `<rvData>${each(rich, (_, i) => `<rv s="0"><v>5</v><v>${last - i}</v></rv>`)}</rvData>`,
    'xl/richData/rdrichvaluestructure.xml':
      '<rvStructures><s t="_localImage"><k n="CalcOrigin"/><k n="_rvRel:LocalImageIdentifier"/></s></rvStructures>',
    'xl/richData/richValueRel.xml': `<richValueRels>${each(rich, (_, i) => `<rel r:id="rId${last - i}"/>`)}</richValueRels>`,
    'xl/richData/_rels/richValueRel.xml.rels': images(rich),
    'xl/cellimages.xml': `<etc:cellImages>${each(wps, (_, i) => `<etc:cellImage>${pic(i, { name: `ID_${i + 1}` })}</etc:cellImage>`)}</etc:cellImages>`,
    'xl/_rels/cellimages.xml.rels': images(wps, 'media'),
    ...Object.fromEntries(
      names.flatMap((name) => (media[name] === null ? [] : [[`xl/media/${name}`, media[name] ?? name]])),
    ),
  });
}
