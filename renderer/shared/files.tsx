import { Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { unwrap, type Dialog } from '../../app/contract/index.ts';
import { Form, type Fields } from './Form.tsx';
import { NewSecret, newSecret } from './Secret.tsx';

export type Sealed = Record<'file' | 'passphrase', string>;

interface Props {
  hint: string;
  action: string;
  dialog: Dialog;
  /** Text that it gives is shown. */
  use: (sealed: Sealed, fields: Fields) => Promise<string | void>;
  /** More fields. */
  children?: ReactNode;
}

/** Asks for a file, and does nothing if the dialog is dismissed. */
export async function withFile(
  dialog: Dialog,
  work: (file: string) => Promise<string | void>,
): Promise<string | undefined> {
  const file = await unwrap(window.likeness.browse(dialog));
  return file === null ? undefined : ((await work(file)) ?? 'Saved.');
}

/** Writes an encrypted file or, with the dialog `sealed`, reads one. */
export function SealedFile({ hint, action, dialog, use: work, children }: Props) {
  const reading = dialog === 'sealed';
  return (
    <Form
      action={action}
      onSubmit={async (fields) => {
        const passphrase = reading ? fields.text('secret') : newSecret(fields);
        return withFile(dialog, (file) => work({ file, passphrase }, fields));
      }}
    >
      <Text size="sm">{hint}</Text>
      {reading ? <TextInput type="password" name="secret" label="Passphrase" /> : <NewSecret label="Passphrase" />}
      {children}
    </Form>
  );
}
