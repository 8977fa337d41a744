import { Checkbox, Divider, Text } from '@mantine/core';
import { LACKED_FONTS } from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { act } from '../shared/api.ts';
import { SealedFile, withFile } from '../shared/files.tsx';

export function CaseHandover({ caseId }: { caseId: number }) {
  return (
    <>
      <Form
        action="Save the report…"
        onSubmit={({ ticked }) =>
          withFile('report', async (file) =>
            (await act('writeReport', { caseId, file, showAllFaces: ticked('all') }))
              ? `Saved. ${LACKED_FONTS}`
              : undefined,
          )
        }
      >
        <Text size="sm">
          A PDF with every search in this case, and all its judgements. You will have seen them, so you can no longer
          review them blind.
        </Text>
        <Checkbox name="all" label="Do not pixelate the faces that are not candidates" />
      </Form>
      <Divider my="md" />
      <SealedFile
        hint="The whole case in one encrypted file, to open on another machine. Send the passphrase by another way."
        action="Export the case…"
        dialog="case"
        use={(sealed) => act('exportCase', { caseId, ...sealed })}
      />
    </>
  );
}
