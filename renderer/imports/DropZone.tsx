import { Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Gallery } from '../../app/contract/index.ts';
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

/** A part of the screen that takes dropped files and folders into a gallery. */
export function DropZone({ gallery, className, onDrop, children }: Props) {
  const bring = useBring();
  const [over, setOver] = useState(false);
  const { images } = ROLE_WORDS[gallery.role];
  return (
    <section
      className={`drop ${className}`}
      aria-label={`Drop ${images} here`}
      data-over={over || undefined}
      data-hint={`Add ${images} to “${gallery.name}”`}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes('Files')) return;
        event.preventDefault();
        // Anything but a copy would let the system remove the source.
        event.dataTransfer.dropEffect = 'copy';
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        void bring(gallery, [...event.dataTransfer.files]);
        onDrop?.();
      }}
    >
      {children}
    </section>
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
      hint={`Images, ${gallery.role === 'spot' ? 'videos, ' : ''}PDFs, ZIP files or whole folders. You can also paste an image. The originals are copied and never changed.`}
    >
      <AddButtons gallery={gallery} />
    </Empty>
  );
}
