import { Button, Checkbox, Group, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { act, query, tell } from '../shared/api.ts';
import { changeModel, useModelInUse } from './in-use.ts';

/** @param said the objection to the model is on screen already */
export function Promote({ name, said = false }: { name: string; said?: boolean }) {
  const { data: objection } = useQuery(query('objectionTo', { name }));
  const [force, setForce] = useState(false);
  async function promote(button: HTMLElement): Promise<void> {
    // The button goes once it has worked, and the keyboard must not be left nowhere.
    const surroundings = button.closest<HTMLElement>('[tabindex]');
    await changeModel(act('promote', { name, force }));
    surroundings?.focus();
    setForce(false);
    if (!said) tell(`${name} is now in use. It can be rolled back under Retraining.`);
  }
  if (useModelInUse()?.name === name)
    return <Text size="sm">This model is in use. Earlier searches keep their own.</Text>;
  return (
    <Group gap="sm">
      <Button
        size="xs"
        disabled={objection !== null && !force}
        aria-label={`Promote ${name}`}
        onClick={({ currentTarget }) => void promote(currentTarget)}
      >
        Promote
      </Button>
      {objection && (
        <Checkbox
          size="xs"
          checked={force}
          label={`${said ? '' : `${objection} `}Promote it all the same.`}
          onChange={(event) => setForce(event.currentTarget.checked)}
        />
      )}
    </Group>
  );
}
