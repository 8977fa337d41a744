import { Badge, Text, UnstyledButton } from '@mantine/core';
import {
  baseName,
  bestTimeOf,
  handlingText,
  joined,
  OTHER_ROLE,
  placeText,
  positionText,
  whenceText,
  type CaseFace,
  type Gallery,
} from '../../app/contract/index.ts';
import { useCase } from '../cases/current.ts';
import { PagedList } from '../shared/PagedList.tsx';
import { query } from '../shared/api.ts';
import { Picture } from '../shared/pictures.tsx';
import { SightingMenu } from './Sighting.tsx';
import { searchWith } from './start.ts';

function captionOf(face: CaseFace, byTime: boolean): string {
  return byTime
    ? (bestTimeOf(face) ?? 'Time not known')
    : (face.subject ?? joined([face.track ? positionText(face.track.seconds) : placeText(face), baseName(face.file)]));
}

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
        <>
          <UnstyledButton
            className="pick"
            p={6}
            w="100%"
            title={joined([face.file, whenceText(face), handlingText(face)])}
            onClick={() => void searchWith(face, target)}
          >
            <Picture face={face} view="thumbnail" size="100%" />
            {face.marking && (
              <Badge pos="absolute" top={10} right={10} size="sm" tt="none" variant="default">
                {face.marking.kind === 'found' ? 'Every frame' : 'By hand'}
              </Badge>
            )}
            {face.undecided && (
              <Badge pos="absolute" top={10} left={10} size="sm" tt="none">
                Pick a face
              </Badge>
            )}
            <Text size="xs" mt={4} truncate>
              {captionOf(face, byTime)}
            </Text>
          </UnstyledButton>
          {gallery.role === 'spot' && <SightingMenu face={face} pos="absolute" top={104} right={10} />}
        </>
      )}
    </PagedList>
  );
}
