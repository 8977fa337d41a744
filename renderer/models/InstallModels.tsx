import { Alert, Button, Group, Radio, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import {
  jobText,
  kindOf,
  offerFor,
  unwrap,
  type ModelsStatus,
  type ModelStatus,
  type Use,
} from '../../app/contract/index.ts';
import { JobProgress } from '../jobs/JobProgress.tsx';
import { useJobsInPlace } from '../jobs/in-place.ts';
import { call, queryClient, tell } from '../shared/api.ts';
import { useAction } from '../shared/use-action.ts';
import { Cautions } from './Cautions.tsx';

const USES: Record<Use, string> = {
  research: 'Non-commercial research',
  casework: 'Casework, or any other use',
};

function Terms({ model: { licence, accuracy, megabytes } }: { model: ModelStatus }) {
  return (
    <Text size="xs" c="dimmed" span display="block">
      {accuracy}. {megabytes} MB. <b>{licence.name}.</b> {licence.terms} {licence.url}
    </Text>
  );
}

function Offer({ status, use }: { status: ModelsStatus; use: Use }) {
  const offer = offerFor(status.catalogue, use);
  const recognisers = offer.filter((model) => kindOf(model) === 'recogniser');
  const [first, setFirst] = useState(recognisers[0]?.name);
  const names = offer.map(({ name }) => name).toSorted((p, q) => Number(q === first) - Number(p === first));

  const install = useAction({
    async mutationFn(source: 'download' | 'folder') {
      const from = source === 'folder' ? await unwrap(window.likeness.browse('models')) : undefined;
      if (from === null) return;
      const notes = await call('installModels', { use, names, from });
      // This screen is about to go, and what it said of a change of plan must not go with it.
      for (const message of notes) tell(message);
    },
    onSettled: () => queryClient.invalidateQueries(),
  });
  const [job] = useJobsInPlace('installation');

  return (
    <Stack>
      <Radio.Group
        value={first}
        onChange={setFirst}
        label="Which model?"
        description={recognisers.length > 1 && 'The first is recommended. If one cannot be had, the next is tried.'}
      >
        <Stack gap="xs" mt="xs">
          {recognisers.map((model) => (
            <Radio
              key={model.name}
              value={model.name}
              label={
                <Group gap={6}>
                  {model.title}
                  <Cautions model={model} />
                </Group>
              }
              description={<Terms model={model} />}
            />
          ))}
        </Stack>
      </Radio.Group>
      <div>
        <Text size="sm" fw={600}>
          With the first of these detectors that can be had
        </Text>
        {offer
          .filter((model) => kindOf(model) === 'detector')
          .map((model) => (
            <Text key={model.name} size="sm" mt={4}>
              {model.title}
              <Terms model={model} />
            </Text>
          ))}
      </div>

      {install.isPending || job ? (
        <Group>
          <Text size="sm" flex={1}>
            {(job && jobText(job)) || 'Working…'}
          </Text>
          {job && <JobProgress job={job} label="Download" />}
        </Group>
      ) : (
        <Group pos="sticky" bottom={0} py="xs" bg="var(--mantine-color-body)">
          {install.error && (
            <Alert color="red" p="xs" w="100%">
              {install.error.message}
            </Alert>
          )}
          <Button onClick={() => install.mutate('download')}>Accept the licences and download</Button>
          <Button variant="default" onClick={() => install.mutate('folder')}>
            Accept and copy from a folder…
          </Button>
        </Group>
      )}
    </Stack>
  );
}

export function InstallModels({ status }: { status: ModelsStatus }) {
  const [use, setUse] = useState<Use | null>(null);
  return (
    <Stack>
      <Radio.Group
        value={use}
        onChange={setUse}
        label="What will you use Likeness for?"
        description="Models come from their publishers, and some are licensed for research only. This download is the only time that Likeness uses the network."
      >
        <Group mt="xs">
          {Object.entries(USES).map(([value, label]) => (
            <Radio key={value} value={value} label={label} />
          ))}
        </Group>
      </Radio.Group>
      {use && <Offer key={use} status={status} use={use} />}
    </Stack>
  );
}
