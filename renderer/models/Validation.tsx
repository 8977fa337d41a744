import { Alert, Button, Group, NativeSelect, Stack, Table, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  LACKED_FONTS,
  stampText,
  unwrap,
  validationLines,
  validationTables,
  type Results,
} from '../../app/contract/index.ts';
import { JobProgress } from '../jobs/JobProgress.tsx';
import { useJobsInPlace } from '../jobs/in-place.ts';
import { Form } from '../shared/Form.tsx';
import { Lines } from '../shared/Lines.tsx';
import { Problems } from '../shared/Problems.tsx';
import { act, query } from '../shared/api.ts';
import { withFile } from '../shared/files.tsx';
import { useAction } from '../shared/use-action.ts';

function Findings({ validation }: { validation: Results['listValidations'][number] }) {
  async function save(file: string): Promise<string> {
    const { pdf, json, lackedFonts } = await act('exportValidation', { validationId: validation.id, file });
    return `Saved ${pdf} and ${json}. ${lackedFonts ? LACKED_FONTS : ''}`;
  }
  return (
    <>
      <Lines lines={validationLines(validation)} />
      <Form action="Save as PDF and JSON…" onSubmit={() => withFile('validation', save)} />
      {validationTables(validation).map(({ title, rows: [head, ...body], note }, i) => (
        <section key={i} aria-label={title}>
          <Title order={2} size="h5">
            {title}
          </Title>
          <Table fz="sm" layout="fixed" className="path" data={{ head, body }} />
          <Text size="sm" c="dimmed" mt={4}>
            {note}
          </Text>
        </section>
      ))}
    </>
  );
}

export function Validation() {
  const [chosen, choose] = useState<number>();
  const run = useAction({
    async mutationFn(dialog: 'people' | 'photos') {
      const file = await unwrap(window.likeness.browse(dialog));
      return file === null ? null : act('validate', { source: file });
    },
    onSuccess: () => choose(undefined),
  });
  const [job] = useJobsInPlace('validation');
  const { data: validations } = useQuery(query('listValidations', {}));
  const shown = validations?.find(({ id }) => id === chosen) ?? validations?.[0];
  const busy = run.isPending || job !== undefined;

  return (
    <Stack maw={1000}>
      <Title order={1} size="h4">
        Validation
      </Title>
      <Text size="sm">
        Measure the model in use on your own cameras and people. A folder has one subfolder a person, whose first photo,
        or the one named “id”, is the ID photo. A sheet has a row a photo, with the columns “person” and “photo”, and
        any others to group by, such as “group” or “camera”. No photo or name is stored, and later searches cite the
        result.
      </Text>
      <Group gap="xs">
        <Button size="xs" data-disabled={busy || undefined} onClick={() => busy || run.mutate('photos')}>
          Validate on a sheet…
        </Button>
        <Button
          size="xs"
          variant="default"
          data-disabled={busy || undefined}
          onClick={() => busy || run.mutate('people')}
        >
          Validate on a folder…
        </Button>
        {job && <JobProgress job={job} label="Validating" />}
      </Group>
      {run.error && <Alert color="red">{run.error.message}</Alert>}
      {run.data && run.data.problems.length > 0 && (
        <Alert color="orange" p="xs">
          Not everything could be used as it is:
          <Problems problems={run.data.problems} />
        </Alert>
      )}
      {validations && validations.length > 1 && (
        <NativeSelect
          label="Validation shown"
          size="xs"
          maw={480}
          value={shown?.id}
          onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
          data={validations.map(({ id, model, createdAt }) => ({
            value: String(id),
            label: `${stampText(createdAt)}, ${model}`,
          }))}
        />
      )}
      {shown && <Findings key={shown.id} validation={shown} />}
    </Stack>
  );
}
