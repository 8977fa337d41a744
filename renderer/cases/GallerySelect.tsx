import { NativeSelect } from '@mantine/core';
import type { Gallery, Role } from '../../app/contract/index.ts';
import { pickGallery } from '../shared/state.ts';
import { useCase } from './current.ts';

interface Props {
  label: string;
  of: Role;
  /** Without these two, it shows and sets the picked gallery. */
  value?: number;
  onPick?: (gallery: Gallery) => void;
}

export function GallerySelect({ label, of: role, value, onPick }: Props) {
  const { galleries, picked } = useCase();
  const choices = galleries.filter((gallery) => gallery.role === role);
  return (
    <NativeSelect
      size="xs"
      label={label}
      value={value ?? picked[role].id}
      data={choices.map(({ id, name, faces }) => ({
        value: String(id),
        label: `${name} (${faces.toLocaleString('en')})`,
      }))}
      onChange={(event) => {
        const gallery = choices[event.currentTarget.selectedIndex]!;
        pickGallery(gallery);
        onPick?.(gallery);
      }}
    />
  );
}
