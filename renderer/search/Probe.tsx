import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import {
  baseName,
  conditionText,
  handlingText,
  joined,
  OTHER_ROLE,
  stampText,
  type Gallery,
  type Search,
} from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { GallerySelect } from '../cases/GallerySelect.tsx';
import { SearchHandover } from '../handover/SearchHandover.tsx';
import { AddButtons } from '../imports/DropZone.tsx';
import { TakeBack } from '../review/Corrections.tsx';
import { startReview } from '../review/ReviewView.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { query } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { Picture } from '../shared/pictures.tsx';
import { ROLE_WORDS } from '../shared/roles.ts';
import { show, useWorkbench } from '../shared/state.ts';
import { SightingMenu } from './Sighting.tsx';
import { SubjectPhotos } from './SubjectPhotos.tsx';
import { startSearch } from './start.ts';

/** What a search was made with, and what can be done with it. */
export function Probe({ search, gallery }: { search: Search; gallery: Gallery }) {
  const { probe, probes, subject, role, model, createdAt, createdBy, importId } = search;
  const { data: beside = [] } = useQuery(query('listFacesBeside', { faceId: probe.id }));
  const words = ROLE_WORDS[search.onFootage ? 'spot' : OTHER_ROLE[role]];
  const isPlain = !search.onFootage && !search.roster;
  const showTimeline = (): void => show({ kind: 'timeline', searchId: search.id });
  useKey('timeline', () => role === 'spot' && showTimeline());
  const investigator = useMay('investigate');
  const analyst = useMay('judge');
  return (
    <Stack gap="xs">
      <Title order={1} size="h5" className="path">
        {subject ?? words.Face}
      </Title>
      <Picture face={probe} view="portrait" size="100%" alt={`The ${words.face} searched with`} />
      <Text size="sm" className="path" title={probe.file}>
        {baseName(probe.file)}
        <Text span size="xs" c="dimmed" display="block">
          {joined([handlingText(probe), conditionText(probe.condition)])}
        </Text>
      </Text>
      <TakeBack face={probe} />
      {(search.onFootage || role === 'id') && (
        <SightingMenu face={probe} size="xs">
          More with this face
        </SightingMenu>
      )}
      {probes.length > 1 && (
        <Stack component="section" aria-label="Searched together with" gap={4}>
          <Text size="xs" fw={600}>
            Searched together with
          </Text>
          {probes.slice(1).map((face) => (
            <Group key={face.id} gap="xs" wrap="nowrap">
              <Picture face={face} view="thumbnail" size={56} />
              <Text size="xs" className="path" title={face.file}>
                {joined([baseName(face.file), handlingText(face)])}
              </Text>
            </Group>
          ))}
        </Stack>
      )}
      {analyst && (
        <Button size="xs" onClick={() => void startReview(search.id)}>
          Review
        </Button>
      )}
      {role === 'spot' && (
        <Button variant="default" size="xs" onClick={showTimeline}>
          Timeline
        </Button>
      )}
      {search.batchId !== null && (
        <Button variant="default" size="xs" onClick={() => show({ kind: 'batch', batchId: search.batchId! })}>
          Back to its batch
        </Button>
      )}
      <ModalButton label="Hand over the list">
        <SearchHandover searchId={search.id} />
      </ModalButton>
      {investigator && isPlain && (
        <>
          {role === 'spot' && (
            <ModalButton label="Subject and more photos" width="xl">
              <SubjectPhotos search={search} />
            </ModalButton>
          )}
          {role === 'spot' && beside.length > 1 && (
            <Button variant="default" size="xs" onClick={() => useWorkbench.setState({ choosingFor: probe.id })}>
              Pick another face…
            </Button>
          )}
          <GallerySelect
            label="Searched in"
            of={role}
            value={gallery.id}
            onPick={({ id }) => void startSearch(probe.id, id)}
          />
          {importId === null && search.faces > 0 && <AddButtons gallery={gallery} />}
        </>
      )}
      <Text size="xs" c="dimmed">
        {importId !== null && 'Only the files named on the command line were searched. '}
        Model {model}. Started {stampText(createdAt)} by {createdBy}.
      </Text>
    </Stack>
  );
}
