import { Group, NativeSelect, NumberInput, Text, TextInput } from '@mantine/core';
import { checkRanges, machineZone, timeIn, type Filter } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { useImports } from '../imports/use-imports.ts';
import { Form, type Fields } from '../shared/Form.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';

const NAMES = { exhibit: 'Exhibit', camera: 'Camera' } as const;
const TIMES = [
  { recordedFrom: 'Recorded from', recordedTo: 'Recorded up to' },
  { correctedFrom: 'Corrected time from', correctedTo: 'Corrected time up to' },
];
const FRAMES = { frameFrom: 'Frame from', frameTo: 'Frame up to' };

function filterIn({ text }: Fields): Filter {
  const read = <T,>(fields: object, as: (typed: string) => T) =>
    Object.keys(fields).map((name) => [name, text(name).trim() ? as(text(name)) : undefined]);
  return Object.fromEntries([
    ...read(NAMES, String),
    ...TIMES.flatMap((fields) => read(fields, timeIn)),
    ...read(FRAMES, Number),
  ]);
}

export function OriginFilter({ filter, onChange }: { filter: Filter; onChange: (filter: Filter) => void }) {
  const imports = useImports();
  const zone = useCase().details.zone ?? machineZone();
  const values: Record<string, string | number | boolean | undefined> = { ...filter };
  const field = ([name, label]: [string, string]) => ({ name, label, defaultValue: String(values[name] ?? '') });
  const inUse = [NAMES, ...TIMES, FRAMES].flatMap(Object.keys).some((name) => values[name] !== undefined);
  return (
    <ModalButton label="Origin and time" variant={inUse ? 'filled' : 'default'} size="compact-xs" width="lg">
      {(close) => (
        <Form
          action="Show only these"
          onSubmit={async (fields) => {
            checkRanges(filterIn(fields), zone);
            onChange({ ...filter, ...filterIn(fields) });
            close();
          }}
        >
          <Group grow>
            {(['exhibit', 'camera'] as const).map((name) => (
              <NativeSelect
                key={name}
                {...field([name, NAMES[name]])}
                data={[...new Set(['', ...imports.map((job) => job[name])])].map((value) => ({
                  value,
                  label: value || 'Any',
                }))}
              />
            ))}
          </Group>
          {TIMES.map((fields, i) => (
            <Group grow key={i}>
              {Object.entries(fields).map((each) => (
                <TextInput key={each[0]} {...field(each)} placeholder="2030-01-31 14:05" />
              ))}
            </Group>
          ))}
          <Text size="xs" c="dimmed">
            Times are in the case’s zone, {zone}.
          </Text>
          <Group grow>
            {Object.entries(FRAMES).map((each) => (
              <NumberInput key={each[0]} {...field(each)} hideControls allowDecimal={false} allowNegative={false} />
            ))}
          </Group>
        </Form>
      )}
    </ModalButton>
  );
}
