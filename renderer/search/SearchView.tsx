import { useQuery } from '@tanstack/react-query';
import { Button, Stack, Text, Title } from '@mantine/core';
import { useEffect, useState } from 'react';
import { conditionText, OTHER_ROLE, type Filter, type Gallery, type Search } from '../../app/contract/index.ts';
import { CandidateView } from '../candidate/CandidateView.tsx';
import { useCase } from '../cases/current.ts';
import { GallerySelect } from '../galleries/GallerySelect.tsx';
import { AddButtons, DropZone, EmptyGallery } from '../imports/DropZone.tsx';
import { fileName, Picture } from '../shared/pictures.tsx';
import { ROLE_WORDS } from '../shared/roles.ts';
import { query } from '../shared/api.ts';
import { pickGallery, useWorkbench } from '../shared/state.ts';
import { CandidateList } from './CandidateList.tsx';
import { Filters } from './Filters.tsx';
import { Outcome } from './Outcome.tsx';
import { startSearch } from './start.ts';
import { useCursor } from './use-cursor.ts';
import { useSearch } from './use-search.ts';

function Probe({ search, gallery }: { search: Search; gallery: Gallery }) {
  const { probe, role, model, createdAt, createdBy, importId } = search;
  const { data: beside = [] } = useQuery(query('listFacesBeside', { faceId: probe.id }));
  const words = ROLE_WORDS[OTHER_ROLE[role]];
  return (
    <Stack gap="xs">
      <Title order={1} size="h5">
        {words.Face}
      </Title>
      <Picture face={probe} view="portrait" size="100%" alt={`The ${words.face} searched with`} />
      <Text size="sm" className="path" title={probe.file}>
        {fileName(probe.file)}
        <Text span size="xs" c="dimmed" display="block">
          {conditionText(probe.condition)}
        </Text>
      </Text>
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
      <Text size="xs" c="dimmed">
        {importId !== null && 'Only the files named on the command line were searched. '}
        Model {model}. Started {new Date(createdAt).toLocaleString()} by {createdBy}.
      </Text>
    </Stack>
  );
}

export function SearchView({ searchId }: { searchId: number }) {
  const { galleries, picked } = useCase();
  const { search, filling, catchUp } = useSearch(searchId);
  const [filter, setFilter] = useState<Filter>({});
  const cursor = useCursor(searchId, filter);
  const gallery = galleries.find(({ id }) => id === search?.galleryId);
  useEffect(() => gallery && pickGallery(gallery), [gallery]);
  if (!search || !gallery) return null;
  // A search of named files cannot grow, so new files go on to one of the whole gallery.
  const onDrop = search.importId === null ? undefined : () => void startSearch(search.probe.id, gallery.id);
  if (cursor.opened) {
    return (
      <DropZone gallery={gallery} className="column" onDrop={onDrop}>
        <CandidateView search={search} candidate={cursor.opened} cursor={cursor} />
      </DropZone>
    );
  }

  return (
    <div className="columns">
      <DropZone gallery={picked[OTHER_ROLE[search.role]]} className="side">
        <Probe search={search} gallery={gallery} />
      </DropZone>
      <DropZone gallery={gallery} className="column" onDrop={onDrop}>
        {gallery.faces === 0 && !filling ? (
          <EmptyGallery gallery={gallery} />
        ) : (
          <>
            <Outcome search={search} filling={filling} onCatchUp={catchUp} />
            <Filters
              filter={filter}
              onChange={setFilter}
              hidden={Object.values(filter).some(Boolean) ? search.faces - cursor.length : 0}
            />
            <CandidateList search={search} filter={filter} cursor={cursor} />
          </>
        )}
      </DropZone>
    </div>
  );
}
