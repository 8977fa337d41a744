import { Alert, Button, NavLink, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { count, soughtText, stampText } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { CaseDetails } from '../cases/CaseDetails.tsx';
import { NewGallery } from '../cases/NewGallery.tsx';
import { useCase } from '../cases/current.ts';
import { CaseHandover } from '../handover/CaseHandover.tsx';
import { Queue } from '../review/Queue.tsx';
import { Heading } from '../shared/Heading.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { query } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { Picture } from '../shared/pictures.tsx';
import { ROLE_WORDS } from '../shared/roles.ts';
import { pickGallery, show, useWorkbench } from '../shared/state.ts';

export function Sidebar() {
  const { caseId, details, galleries } = useCase();
  const screen = useWorkbench((state) => state.screen);
  const { data: searches = [] } = useQuery(query('listSearches', { caseId, withoutBatches: true }));
  const { data: batches = [] } = useQuery(query('listBatches', { caseId }));
  const investigator = useMay('investigate');
  const analyst = useMay('judge');
  const manager = useMay('manage');
  useKey('people', () => show({ kind: 'people' }));
  useKey('newSearch', () => show({ kind: 'new' }));

  return (
    <nav className="side" style={{ width: 232, background: 'var(--panel)' }}>
      <Stack gap={6}>
        {details.legalHold && (
          <Alert role="note" color="orange" p="xs" title="Legal hold">
            <Text size="xs">Nothing in this case can be erased, and no import undone.</Text>
          </Alert>
        )}
        {investigator && (
          <Button size="xs" onClick={() => show({ kind: 'new' })}>
            New search
          </Button>
        )}
        {manager && (
          <ModalButton label="Details and members">
            <CaseDetails of={details} />
          </ModalButton>
        )}
        <ModalButton label="Report and export">
          <CaseHandover caseId={caseId} />
        </ModalButton>
      </Stack>
      {analyst && <Queue />}
      <NavLink
        component="button"
        mt="xs"
        p={6}
        noWrap
        label="People"
        description="Who appears in the footage"
        active={screen.kind === 'people'}
        onClick={() => show({ kind: 'people' })}
      />
      <Heading>Galleries</Heading>
      {galleries.map((gallery) => (
        <NavLink
          key={gallery.id}
          component="button"
          p={6}
          noWrap
          label={gallery.name}
          description={count(gallery.faces, ROLE_WORDS[gallery.role].face)}
          active={screen.kind === 'gallery' && screen.galleryId === gallery.id}
          onClick={() => {
            pickGallery(gallery);
            show({ kind: 'gallery', galleryId: gallery.id });
          }}
        />
      ))}
      {investigator && <NewGallery />}
      <Heading>Searches</Heading>
      {batches.map(({ id, subjects, withLeads }) => (
        <NavLink
          key={id}
          component="button"
          p={6}
          noWrap
          label={`Batch of ${count(subjects, 'subject')}`}
          description={`${withLeads.toLocaleString('en')} with a candidate`}
          active={screen.kind === 'batch' && screen.batchId === id}
          onClick={() => show({ kind: 'batch', batchId: id })}
        />
      ))}
      {searches.length + batches.length === 0 && (
        <Text size="xs" c="dimmed">
          Each search is kept here.
        </Text>
      )}
      {searches.map((search) => {
        const { id, probe, faces, fresh, createdAt, roster, package: sent } = search;
        return (
          <NavLink
            key={id}
            component="button"
            p={6}
            noWrap
            leftSection={<Picture face={probe} view="thumbnail" size={40} />}
            label={soughtText(search)}
            title={stampText(createdAt)}
            description={
              sent ? (
                'To review'
              ) : fresh > 0 ? (
                <b>{count(fresh, 'new candidate')}</b>
              ) : roster ? (
                `In ${roster.name}`
              ) : (
                `${count(faces, 'face')} searched`
              )
            }
            active={'searchId' in screen && screen.searchId === id}
            onClick={() => show({ kind: 'search', searchId: id })}
          />
        );
      })}
    </nav>
  );
}
