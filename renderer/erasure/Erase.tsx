// Erasing takes three steps, none of which has a default: the kind of thing, the thing, and its name typed out.
import { Alert, Group, Loader, Radio, Stack, Text, TextInput } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import {
  erasedText,
  erasurePlanText,
  joined,
  sameName,
  type ErasureTarget,
  type Input,
} from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { call, query, queryClient, refresh } from '../shared/api.ts';
import { forgetAll } from '../shared/state.ts';

type Wanted = Input<'listHoldings'>['wanted'];

interface Outcome {
  onErased: (text: string) => void;
}

function Confirm({ target, onErased }: Outcome & { target: ErasureTarget }) {
  const { data: plan, error } = useQuery({
    ...query('planErasure', { target }),
    gcTime: 0,
    meta: { shownInPlace: true },
  });
  if (error) return <Alert color="red">{error.message}</Alert>;
  if (!plan) return <Loader size="sm" aria-label="Counting what would go" />;
  return (
    <Form
      action="Erase for good"
      color="red.9"
      onSubmit={async ({ text }) => {
        if (!sameName(text('name'), plan.confirmation))
          throw new Error(`Type “${plan.confirmation}”, to be sure of it.`);
        const erased = await call('erase', { target });
        forgetAll();
        onErased(erasedText(erased));
        queryClient.removeQueries({ type: 'inactive' });
        void refresh('planErasure', 'listHoldings');
      }}
    >
      <Alert role="status" color="orange" p="xs" className="path">
        {erasurePlanText(plan)} Backups, exports and reports are not touched.
      </Alert>
      <TextInput name="name" label={`Type “${plan.confirmation}”`} classNames={{ label: 'path' }} autoComplete="off" />
    </Form>
  );
}

function OneOf({ wanted, onErased }: Outcome & { wanted: Wanted }) {
  const [text, setText] = useState('');
  const [chosen, choose] = useState<string | null>(null);
  const { data } = useQuery({
    ...query('listHoldings', { wanted, text }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { first = [], all } = data ?? {};
  const holding = first.find(({ target }) => JSON.stringify(target) === chosen);
  return (
    <>
      <TextInput
        label="Find it by its name"
        value={text}
        onChange={({ currentTarget }) => {
          setText(currentTarget.value);
          choose(null);
        }}
      />
      <Radio.Group aria-label="Which one" value={chosen} onChange={choose}>
        <Stack gap={6} mah={180} className="scroll path" p={2}>
          {first.map(({ target, name, aliases = [], detail }) => {
            const value = JSON.stringify(target);
            return (
              <Radio
                key={value}
                size="xs"
                value={value}
                label={name}
                description={joined([detail, ...aliases.map((each) => `also ${each}`)])}
              />
            );
          })}
        </Stack>
      </Radio.Group>
      {all !== undefined && (all === 0 || all > first.length) && (
        <Text size="xs" c="dimmed">
          {all === 0
            ? 'There is none.'
            : `These are the first ${first.length} of ${all.toLocaleString('en')}. Type more of the name.`}
        </Text>
      )}
      {holding && <Confirm key={chosen} target={holding.target} onErased={onErased} />}
    </>
  );
}

/** @param choices by their labels: each a list to pick from, or all of something */
export function Erase({ choices, onErased }: Outcome & { choices: Record<string, Wanted | ErasureTarget> }) {
  const [label, setLabel] = useState<string | null>(null);
  const choice = choices[label ?? ''];
  return (
    <Stack gap="xs">
      <Radio.Group label="What to erase" value={label} onChange={setLabel}>
        <Group mt={4}>
          {Object.keys(choices).map((each) => (
            <Radio key={each} value={each} label={each} />
          ))}
        </Group>
      </Radio.Group>
      {choice &&
        ('of' in choice ? (
          <OneOf key={label} wanted={choice} onErased={onErased} />
        ) : (
          <Confirm key={label} target={choice} onErased={onErased} />
        ))}
    </Stack>
  );
}
