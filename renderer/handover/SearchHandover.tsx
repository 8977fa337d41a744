import { Divider, Text } from '@mantine/core';
import { Form } from '../shared/Form.tsx';
import { act } from '../shared/api.ts';
import { SealedFile, withFile } from '../shared/files.tsx';

export function SearchHandover({ searchId }: { searchId: number }) {
  return (
    <>
      <Form action="Save the list…" onSubmit={() => withFile('list', (file) => act('exportList', { searchId, file }))}>
        <Text size="sm">Every face of this search, with its rates and its review, as XLSX or CSV.</Text>
      </Form>
      <Divider my="md" />
      <SealedFile
        hint="For a second reviewer on another machine: the leads that wait for one, among other faces, with no scores or judgements."
        action="Save a review package…"
        dialog="package"
        use={(sealed) => act('exportPackage', { searchId, ...sealed })}
      />
    </>
  );
}
