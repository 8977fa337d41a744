import { Button, Group, Modal } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useState } from 'react';
import type { Gallery } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { useKey } from '../shared/keys.ts';
import { useBring } from './bring.ts';

/** The ways in that belong to no part of the screen: the keys, and pasting. */
export function Intake() {
  const { picked } = useCase();
  const bring = useBring();
  const [pasted, setPasted] = useState<File[]>([]);
  useKey('addId', () => bring(picked.id, 'files'));
  useKey('addStills', () => bring(picked.spot, 'files'));
  useKey('addFolder', () => bring(picked.spot, 'folders'));
  useWindowEvent('paste', ({ clipboardData }) => setPasted([...(clipboardData?.files ?? [])]));

  function add(gallery: Gallery): void {
    setPasted([]);
    void bring(gallery, pasted);
  }

  return (
    <Modal opened={pasted.length > 0} onClose={() => setPasted([])} title="What did you paste?">
      <Group grow>
        <Button variant="default" data-autofocus onClick={() => add(picked.id)}>
          An ID photo
        </Button>
        <Button variant="default" onClick={() => add(picked.spot)}>
          A still
        </Button>
      </Group>
    </Modal>
  );
}
