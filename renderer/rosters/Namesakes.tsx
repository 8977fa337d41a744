// Asks whether subjects who share a name or a reference are one person. Unless the user says so, they are not.
import { Button, Checkbox, Group, Modal, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Subject } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { act, query, showError } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import { useWorkbench } from '../shared/state.ts';
import { useAction } from '../shared/use-action.ts';

const PHOTOS_SHOWN = 3;

export function NamesakeQuestion({ group, onAnswered }: { group: Subject[]; onAnswered: () => unknown }) {
  const { caseId } = useCase();
  const [ticked, setTicked] = useState<string[]>([]);
  const two = group.length === 2;
  const subjectIds = two ? group.map(({ id }) => id) : ticked.map(Number);
  const { mutate: answer, isPending } = useAction({
    async mutationFn(onePerson: boolean) {
      if (onePerson) await act('joinSubjects', { caseId, subjectIds });
      await onAnswered();
    },
    onError: showError,
  });
  return (
    <Stack gap="sm">
      <Text size="sm">
        These share a name or a reference, and their photos were not shown to be of one person. One person’s photos are
        searched together; to join two people would rank the wrong one first.
      </Text>
      <Checkbox.Group aria-label="Those who are one person" value={ticked} onChange={setTicked}>
        <Group gap="lg" align="start">
          {group.map(({ id, name, faceIds }) => (
            <Stack key={id} gap={4}>
              <Group gap={4}>
                {faceIds.slice(0, PHOTOS_SHOWN).map((faceId) => (
                  <Picture
                    key={faceId}
                    face={{ id: faceId }}
                    view="portrait"
                    size={two ? 200 : 140}
                    alt={`A photo of ${name}`}
                  />
                ))}
              </Group>
              {two ? <Text size="sm">{name}</Text> : <Checkbox value={String(id)} label={name} />}
            </Stack>
          ))}
        </Group>
      </Checkbox.Group>
      <Group gap="xs">
        <Button size="xs" autoFocus data-autofocus disabled={isPending} onClick={() => answer(false)}>
          Keep them apart
        </Button>
        <Button size="xs" variant="default" disabled={isPending || subjectIds.length < 2} onClick={() => answer(true)}>
          {two ? 'They are one person' : 'The ticked ones are one person'}
        </Button>
      </Group>
    </Stack>
  );
}

export function askOfNamesakes(askingOfNamesakes = true): void {
  useWorkbench.setState({ askingOfNamesakes });
}

function Questions() {
  const { data: groups } = useQuery({ ...query('listNamesakes', { caseId: useCase().caseId }), gcTime: 0 });
  const [answered, setAnswered] = useState<string[]>([]);
  const keyOf = (group: Subject[]): string => group.map(({ id }) => id).join();
  const [group, next] = groups?.filter((each) => !answered.includes(keyOf(each))) ?? [];
  if (!group) return groups && <Text size="sm">No other subjects share a name.</Text>;
  const goOn = (): void => (next ? setAnswered([...answered, keyOf(group)]) : askOfNamesakes(false));
  return <NamesakeQuestion key={keyOf(group)} group={group} onAnswered={goOn} />;
}

/** Goes through all of the case's. */
export function Namesakes() {
  const asking = useWorkbench((state) => state.askingOfNamesakes) ?? false;
  return (
    <Modal opened={asking} onClose={() => askOfNamesakes(false)} title="Is this one person?" size="xl">
      {asking && <Questions />}
    </Modal>
  );
}
