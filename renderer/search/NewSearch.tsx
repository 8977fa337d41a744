import { Group, Text, Title } from '@mantine/core';
import type { Role } from '../../app/contract/index.ts';
import { GallerySelect } from '../cases/GallerySelect.tsx';
import { useCase } from '../cases/current.ts';
import { AddButtons, DropZone, EmptyGallery } from '../imports/DropZone.tsx';
import { FaceGrid } from './FaceGrid.tsx';
import { SearchAll } from './SearchAll.tsx';

const HALVES: Record<Role, { title: string; hint: string }> = {
  id: { title: 'Who are you looking for?', hint: 'Drop an ID photo, or choose one, to rank the spots against it.' },
  spot: { title: 'Where might they be?', hint: 'Drop stills. Choose a spot to rank the ID photos against it instead.' },
};

function Half({ of: role }: { of: Role }) {
  const gallery = useCase().picked[role];
  return (
    <DropZone gallery={gallery} className="column">
      <div className="bar">
        <Title order={2} size="h4">
          {HALVES[role].title}
        </Title>
        <Text size="xs" c="dimmed" truncate>
          {HALVES[role].hint}
        </Text>
        <Group align="end" justify="space-between" mt={6} gap="xs">
          <GallerySelect label="Gallery" of={role} />
          {gallery.faces > 0 && <AddButtons gallery={gallery} />}
          {role === 'id' && (
            <Group gap="xs">
              <SearchAll gallery={gallery} />
            </Group>
          )}
        </Group>
      </div>
      {gallery.faces > 0 ? <FaceGrid gallery={gallery} /> : <EmptyGallery gallery={gallery} />}
    </DropZone>
  );
}

export function NewSearch() {
  return (
    <div className="columns">
      <Half of="id" />
      <div style={{ borderRight: 'var(--line)' }} />
      <Half of="spot" />
    </div>
  );
}
