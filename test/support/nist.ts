// ANSI/NIST-ITL records in the traditional encoding.

export function tagged(type, fields: Record<number, string | Buffer>) {
  const body = Object.entries(fields).map(([tag, value]) =>
    Buffer.concat([Buffer.from(`\x1D${type}.${tag.padStart(3, '0')}:`), Buffer.from(value)]),
  );
  const rest = Buffer.concat([...body, Buffer.from('\x1C')]);
  return Buffer.concat([
    Buffer.from(`${type}.001:${String(rest.length + `${type}.001:`.length + 8).padStart(8, '0')}`),
    rest,
  ]);
}

export function transaction(...records: [type: number, Buffer][]) {
  const contents = [`1\x1F${records.length}`, ...records.map(([type], i) => `${type}\x1F0${i}`)].join('\x1E');
  return Buffer.concat([tagged(1, { 2: '0500', 3: contents }), ...records.map(([, bytes]) => bytes)]);
}

export const photo = (subject, data): [number, Buffer] => [10, tagged(10, { 2: '01', 3: subject, 999: data })];
