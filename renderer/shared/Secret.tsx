import { TextInput } from '@mantine/core';
import { SHORTEST_SECRET } from '../../app/contract/index.ts';
import type { Fields } from './Form.tsx';

/** Asked twice, since a slip would lock its owner out. */
export function NewSecret({ label }: { label: string }) {
  return (
    <>
      <TextInput type="password" name="secret" label={label} description={`At least ${SHORTEST_SECRET} characters.`} />
      <TextInput type="password" name="again" label="Once more" />
    </>
  );
}

export function newSecret({ text }: Fields): string {
  if (text('secret') !== text('again')) throw new Error('The two entries differ.');
  return text('secret');
}
