import { Button, Checkbox, Group, Modal, Text, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { OTHER_ROLE, type Gallery } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { GallerySelect } from '../cases/GallerySelect.tsx';
import { useCase } from '../cases/current.ts';
import { AddButtons, DropZone, EmptyGallery } from '../imports/DropZone.tsx';
import { askOfNamesakes } from '../rosters/Namesakes.tsx';
import { NameForm } from '../shared/NameForm.tsx';
import { act, call, query } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { useEdit } from '../shared/use-edit.ts';
import { FaceGrid } from './FaceGrid.tsx';
import { SearchAll } from './SearchAll.tsx';

function Rename({ gallery: { id: galleryId, caseId, name: shown }, onDone }: { gallery: Gallery; onDone: () => void }) {
  const edit = useEdit({ name: shown }, { name: shown }, async () =>
    (await call('listGalleries', { caseId })).find(({ id }) => id === galleryId)!,
  );
  return (
    <NameForm
      label="Name of the gallery"
      action="Rename"
      initial={shown}
      onSubmit={(typed) =>
        edit
          .save(
            { name: typed },
            async ({ name }, seen) => name === undefined || act('renameGallery', { galleryId, name, seen }),
          )
          .then(onDone)
      }
    />
  );
}

export function GalleryView({ galleryId }: { galleryId: number }) {
  const { caseId, galleries } = useCase();
  const gallery = galleries.find(({ id }) => id === galleryId);
  const naming = useMay('investigate') && gallery?.role === 'id';
  const { data: namesakes = [] } = useQuery({ ...query('listNamesakes', { caseId }), enabled: naming });
  const [renaming, { open, close }] = useDisclosure();
  const [byTime, setByTime] = useState(false);
  useKey('rename', open);
  if (!gallery) return null;

  return (
    <DropZone gallery={gallery} className="column">
      <Group className="bar" align="end" gap="xs">
        <div className="column" style={{ minWidth: 180 }}>
          <Title order={1} size="h4" lineClamp={1}>
            {gallery.name}
          </Title>
          <Text size="xs" c="dimmed">
            Choose a face to search with it.
          </Text>
        </div>
        <Checkbox size="xs" mb={6} flex="none" label="By time" checked={byTime} onChange={() => setByTime(!byTime)} />
        <GallerySelect label="Search in" of={OTHER_ROLE[gallery.role]} />
        {naming && <SearchAll gallery={gallery} />}
        {naming && namesakes.length > 0 && (
          <Button variant="default" size="xs" flex="none" onClick={() => askOfNamesakes()}>
            Namesakes…
          </Button>
        )}
        <Button variant="default" size="xs" onClick={open}>
          Rename…
        </Button>
        {gallery.faces > 0 && <AddButtons gallery={gallery} />}
      </Group>
      {gallery.faces > 0 ? <FaceGrid gallery={gallery} byTime={byTime} /> : <EmptyGallery gallery={gallery} />}
      <Modal opened={renaming} onClose={close} title="Rename the gallery">
        <Rename gallery={gallery} onDone={close} />
      </Modal>
    </DropZone>
  );
}
