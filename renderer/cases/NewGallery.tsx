import { Button, Modal, SegmentedControl } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useState } from 'react';
import type { Role } from '../../app/contract/index.ts';
import { NameForm } from '../shared/NameForm.tsx';
import { act } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { pickGallery, show } from '../shared/state.ts';
import { useCase } from './current.ts';

const KINDS: { value: Role; label: string }[] = [
  { value: 'spot', label: 'For stills' },
  { value: 'id', label: 'For ID photos' },
];

export function NewGallery() {
  const { caseId } = useCase();
  const [opened, { open, close }] = useDisclosure();
  const [role, setRole] = useState<Role>('spot');
  useKey('newGallery', open);

  async function create(name: string): Promise<void> {
    const gallery = await act('createGallery', { caseId, role, name });
    pickGallery(gallery);
    show({ kind: 'gallery', galleryId: gallery.id });
    close();
  }

  return (
    <>
      <Button variant="subtle" size="compact-xs" mt={4} onClick={open}>
        New gallery…
      </Button>
      <Modal opened={opened} onClose={close} title="New gallery">
        <SegmentedControl fullWidth mb="sm" data={KINDS} value={role} onChange={setRole} />
        <NameForm label="Name of the gallery" action="Create" onSubmit={create} />
      </Modal>
    </>
  );
}
