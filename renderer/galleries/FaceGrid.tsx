import { Badge, Text, UnstyledButton } from '@mantine/core';
import { OTHER_ROLE, type Gallery } from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { searchWith } from '../search/start.ts';
import { query } from '../shared/api.ts';
import { PagedList } from '../shared/PagedList.tsx';
import { fileName, Picture } from '../shared/pictures.tsx';

/** A gallery's faces. Choosing one searches the picked gallery of the other role with it. */
export function FaceGrid({ gallery, byTime = false }: { gallery: Gallery; byTime?: boolean }) {
  const target = useCase().picked[OTHER_ROLE[gallery.role]];
  return (
    <PagedList
      aria-label={`Faces in ${gallery.name}`}
      style={{ margin: 6 }}
      count={gallery.faces}
      rowHeight={160}
      cellWidth={136}
      page={(page) => query('listGalleryFaces', { galleryId: gallery.id, byTime, ...page })}
    >
      {(face) => (
        <UnstyledButton className="pick" p={6} w="100%" title={face.file} onClick={() => void searchWith(face, target)}>
          <Picture face={face} view="thumbnail" size="100%" />
          {face.undecided && (
            <Badge pos="absolute" top={10} left={10} size="sm" tt="none">
              Pick a face
            </Badge>
          )}
          <Text size="xs" mt={4} truncate>
            {byTime ? (face.takenAt ?? 'Time not known') : fileName(face.file)}
          </Text>
        </UnstyledButton>
      )}
    </PagedList>
  );
}
