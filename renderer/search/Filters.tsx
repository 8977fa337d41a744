import { Chip, Group, NativeSelect, NumberInput, Text } from '@mantine/core';
import { count, COVERING_TEXTS, type Filter } from '../../app/contract/index.ts';
import { OriginFilter } from './OriginFilter.tsx';

const COVERINGS = [undefined, 'clear', 'mask', 'sunglasses'] as const;

const SWITCHES = [
  ['sharp', 'Sharp'],
  ['frontal', 'Frontal'],
  ['suitable', 'Suitable'],
  ['standingOut', 'Standing out'],
  ['fresh', 'New'],
] as const;

interface Props {
  filter: Filter;
  onChange: (filter: Filter) => void;
  hidden: number;
}

export function Filters({ filter, onChange, hidden }: Props) {
  return (
    <Group role="group" aria-label="Show only" className="bar" gap="xs">
      <Text size="xs" c="dimmed">
        Show only
      </Text>
      <NativeSelect
        size="xs"
        aria-label="Covering"
        value={filter.covering ?? ''}
        data={COVERINGS.map((value) => ({ value: value ?? '', label: value ? COVERING_TEXTS[value] : 'Any covering' }))}
        onChange={(event) => onChange({ ...filter, covering: COVERINGS[event.currentTarget.selectedIndex] })}
      />
      <NumberInput
        size="xs"
        w={130}
        aria-label="Least distance between the eyes, in pixels"
        placeholder="Eyes from … px"
        hideControls
        allowDecimal={false}
        allowNegative={false}
        max={10_000}
        clampBehavior="strict"
        value={filter.minEyeDistance ?? ''}
        onChange={(value) => onChange({ ...filter, minEyeDistance: Number(value) || undefined })}
      />
      {SWITCHES.map(([name, label]) => (
        <Chip
          key={name}
          size="xs"
          checked={filter[name] ?? false}
          onChange={(on) => onChange({ ...filter, [name]: on })}
        >
          {label}
        </Chip>
      ))}
      <OriginFilter filter={filter} onChange={onChange} />
      {hidden > 0 && (
        <Text size="xs">{count(hidden, 'face')} hidden. Ranks and rates are those of the whole search.</Text>
      )}
    </Group>
  );
}
