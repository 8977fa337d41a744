import { Alert, Button, Group, Loader, Radio, Stack, Text, Title } from '@mantine/core';
import { useSet } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  count,
  durationText,
  pairsText,
  pictureUrl,
  PRESET_NAMES,
  PRESET_TEXTS,
  tooFewText,
  unwrap,
  type Preset,
  type Queue,
} from '../../app/contract/index.ts';
import { Erase } from '../erasure/Erase.tsx';
import { JobProgress } from '../jobs/JobProgress.tsx';
import { useJobsInPlace } from '../jobs/in-place.ts';
import { ModalButton } from '../shared/ModalButton.tsx';
import { Problems } from '../shared/Problems.tsx';
import { act, query, showError, tell } from '../shared/api.ts';
import { useAction } from '../shared/use-action.ts';
import { Labeller } from './Labeller.tsx';

const ERASABLE = { 'A photo': { of: 'training' }, 'All of them': { kind: 'training', photos: 'all' } } as const;

function AddPairs({ onLabel }: { onLabel: () => void }) {
  const add = useAction({
    async mutationFn(dialog: 'people' | 'sheet') {
      const source = await unwrap(window.likeness.browse(dialog));
      return source === null ? null : act('addPairs', { source });
    },
  });
  const [job] = useJobsInPlace('pairs');
  const { pairs = 0, photos = 0, problems = [] } = add.data ?? {};
  return (
    <>
      <Group gap="xs">
        <Button variant="default" size="xs" disabled={add.isPending} onClick={() => add.mutate('people')}>
          Add a folder of people…
        </Button>
        <Button variant="default" size="xs" disabled={add.isPending} onClick={() => add.mutate('sheet')}>
          Add a sheet of pairs…
        </Button>
        <Button variant="default" size="xs" onClick={onLabel}>
          Label candidates from searches…
        </Button>
        {job && <JobProgress job={job} label="Adding pairs" />}
      </Group>
      <Text size="xs" c="dimmed">
        A folder has one subfolder a person, whose first photo is the ID photo. A CSV or XLSX sheet has the columns “ID
        photo”, “spot” and “same” (yes or no), with paths that start at the sheet’s folder. The photos are copied into
        the workspace.
      </Text>
      {add.error && <Alert color="red">{add.error.message}</Alert>}
      {add.data && (
        <Alert color={problems.length > 0 ? 'orange' : 'blue'} p="xs">
          Read {count(pairs, 'pair')} and {count(photos, 'photo')}.{' '}
          {problems.length > 0 &&
            `${count(problems.length, 'problem')}, which you can mend and add again; nothing is added twice:`}
          <Problems problems={problems} />
        </Alert>
      )}
    </>
  );
}

function Preview({ faces }: { faces: number[] }) {
  // One may have been erased since these were read.
  const gone = useSet<number>();
  return (
    <figure style={{ margin: 0 }}>
      <Group gap="sm">
        {faces
          .filter((face) => !gone.has(face))
          .map((face) => (
            <Group key={face} gap={2} wrap="nowrap">
              {(['aligned', 'mask', 'sunglasses', 'poor'] as const).map((view) => (
                <img
                  key={view}
                  className="picture"
                  width={64}
                  alt=""
                  src={pictureUrl(face, view)}
                  onError={() => gone.add(face)}
                />
              ))}
            </Group>
          ))}
      </Group>
      <Text component="figcaption" size="xs" c="dimmed" mt={4}>
        Training pastes masks and sunglasses on uncovered faces, and reduces some, as shown here.
      </Text>
    </figure>
  );
}

function Start({ onStarted }: { onStarted: (id: number) => void }) {
  const { data: times } = useQuery(query('expectedTimes', {}));
  const [preset, setPreset] = useState<Preset>('full');
  const start = useAction({
    mutationFn: () => act('startRetraining', { preset }),
    onError: showError,
    onSuccess: (id) => onStarted(id),
  });
  return (
    <>
      <Radio.Group
        value={preset}
        onChange={setPreset}
        label="How much to train"
        description="A quarter of the people are held out to test on. Searching goes on meanwhile, and nothing changes until you promote the result."
      >
        <Group mt="xs" gap="xl">
          {PRESET_NAMES.map((name) => (
            <Radio
              key={name}
              value={name}
              label={`${name === 'quick' ? 'Quick' : 'Full'}${times ? `, ${durationText(times[name])}` : ''}`}
              description={PRESET_TEXTS[name]}
            />
          ))}
        </Group>
      </Radio.Group>
      <Group>
        <Button loading={start.isPending} onClick={() => start.mutate()}>
          Start retraining
        </Button>
      </Group>
    </>
  );
}

export function TrainingSet({ onStarted }: { onStarted: (id: number) => void }) {
  const { data: summary, isPending } = useQuery(query('summarisePairs', {}));
  const [queue, setQueue] = useState<Queue>();
  return (
    <Stack gap="sm" maw={880}>
      <Title order={1} size="h3">
        Retrain on your own pairs
      </Title>
      <AddPairs onLabel={() => setQueue('candidates')} />
      {isPending && <Loader size="sm" aria-label="Reading the pairs" />}
      {summary && summary.offers > 0 && (
        <Group gap="xs">
          <Text size="sm">{count(summary.offers, 'peer-reviewed pair is', 'peer-reviewed pairs are')} on offer.</Text>
          <Button variant="light" size="compact-sm" onClick={() => setQueue('offers')}>
            Decide on them…
          </Button>
        </Group>
      )}
      {summary && summary.photos > 0 && (
        <>
          <Text fw={600} role="status">
            {pairsText(summary)}{' '}
            <Text span size="sm" fw={400}>
              {tooFewText(summary.people)}
            </Text>
          </Text>
          {summary.doubtful > 0 && (
            <Group gap="xs">
              <Text size="sm">{count(summary.doubtful, 'label looks', 'labels look')} wrong.</Text>
              <Button variant="light" size="compact-sm" onClick={() => setQueue('doubtful')}>
                Check the labels…
              </Button>
            </Group>
          )}
          <Preview faces={summary.samples} />
          <Group>
            <ModalButton label="Erase photos" title="Erase from the training set" width="xl">
              {(close) => <Erase choices={ERASABLE} onErased={(text) => (tell(text), close())} />}
            </ModalButton>
          </Group>
          <Start onStarted={onStarted} />
        </>
      )}
      {queue && <Labeller queue={queue} onClose={() => setQueue(undefined)} />}
    </Stack>
  );
}
