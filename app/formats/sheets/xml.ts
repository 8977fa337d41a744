// The small XML parts of a workbook, as trees. Names lose their prefixes, which each program chooses for itself.

/** An attribute's name starts with "@". An element that has only text is a string. */
export type Xml = string | { [name: string]: Xml | Xml[] };

function withoutPrefixes(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name.replace(/[\w.-]+:/, ''), each]));
}

/** @returns the root element */
export async function parseXml(xml: string): Promise<Xml> {
  const { readXml } = await import('hucre/xml');
  // It reads tables, and gives what is nested in a cell as JSON. So the document is made the one cell of one row.
  const { data } = readXml(`<table><document>${xml}</document></table>`, { rowTag: 'document', flatten: false });
  return JSON.parse(String(Object.values(data[0] ?? {})[0] ?? '{}'), withoutPrefixes);
}

/** All that lies at a path such as "sheets/sheet/@name". A step may be a choice, such as "pic|sp". */
export function allAt(xml: Xml | undefined, path: string): Xml[] {
  let found = xml === undefined ? [] : [xml];
  for (const step of path.split('/'))
    found = found.flatMap((each): Xml[] =>
      typeof each === 'string' ? [] : step.split('|').flatMap<Xml>((name) => each[name] ?? []),
    );
  return found;
}

export function textAt(xml: Xml | undefined, path: string): string | undefined {
  return allAt(xml, path).find((each) => typeof each === 'string');
}

export function numberAt(xml: Xml | undefined, path: string, otherwise = 0): number {
  const number = Number(textAt(xml, path));
  return Number.isFinite(number) ? number : otherwise;
}

export function isTrueAt(xml: Xml | undefined, path: string): boolean {
  return ['1', 'true'].includes(textAt(xml, path) ?? '');
}

/** The attributes of each element of a name, in a part that is too large for a tree. */
export async function startTags(xml: string, name: string, having = ''): Promise<Xml[]> {
  const tags = xml.matchAll(new RegExp(`<(?:\\w+:)?${name}(?=[\\s/>])(?=[^<>]*${having})([^<>]*)>`, 'g'));
  const emptied = Array.from(tags, ([, attributes]) => `<tag${attributes!.replace(/\/$/, '')}/>`);
  return allAt(await parseXml(`<tags>${emptied.join('')}</tags>`), 'tag');
}
