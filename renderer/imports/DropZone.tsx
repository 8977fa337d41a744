import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Gallery } from '../../app/contract/index.ts';
import { DropArea } from '../shared/DropArea.tsx';
import { Empty } from '../shared/Empty.tsx';
import { ROLE_WORDS } from '../shared/roles.ts';
import { AddWithDetails } from './Details.tsx';
import { useBring } from './bring.ts';

interface Props {
  gallery: Gallery;
  className: string;
  onDrop?: () => void;
  children: ReactNode;
}

/** Takes what is dropped into a gallery. */
export function DropZone({ gallery, className, onDrop, children }: Props) {
  const bring = useBring();

  const { images } = ROLE_WORDS[gallery.role];
  return (
    <DropArea
      className={className}
      label={`Drop ${images} here`}
      hint={`Add ${images} to “${gallery.name}”`}
      onFiles={(files) => (onDrop?.(), bring(gallery, files))}
    >
      {children}
    </DropArea>
  );
}

export function AddButtons({ gallery }: { gallery: Gallery }) {
  const bring = useBring();
  return (
    <Group gap="xs" flex="none" maw="100%">
      <Button variant="default" size="xs" onClick={() => void bring(gallery, 'files')}>
        Add {ROLE_WORDS[gallery.role].images}…
      </Button>
      <Button variant="default" size="xs" onClick={() => void bring(gallery, 'folders')}>
        Add a folder…
      </Button>
      {gallery.role === 'spot' ? (
        <AddWithDetails gallery={gallery} />
      ) : (
        <Button variant="default" size="xs" onClick={() => void bring(gallery, 'roster')}>
          Add a roster…
        </Button>
      )}
    </Group>
  );
}

export function EmptyGallery({ gallery }: { gallery: Gallery }) {
  return (
    <Empty
      title={`Drop ${ROLE_WORDS[gallery.role].images} here`}
      hint={`Images, ${gallery.role === 'spot' ? 'videos, ' : 'a roster’s sheet, '}PDFs, ZIP files or whole folders. You can also paste an image. The originals are copied and never changed.`}
    >
      <AddButtons gallery={gallery} />
    </Empty>
  );
}
