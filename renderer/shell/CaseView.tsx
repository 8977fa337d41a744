import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Case, Role } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { CaseContext } from '../cases/current.ts';
import { ImportBar } from '../imports/ImportBar.tsx';
import { Intake } from '../imports/Intake.tsx';
import { Receipts } from '../imports/Receipts.tsx';
import { PeopleView } from '../people/PeopleView.tsx';
import { PersonView } from '../people/PersonView.tsx';
import { ReviewView } from '../review/ReviewView.tsx';
import { Namesakes } from '../rosters/Namesakes.tsx';
import { BatchView } from '../search/BatchView.tsx';
import { ChooseFace } from '../search/ChooseFace.tsx';
import { GalleryView } from '../search/GalleryView.tsx';
import { NewSearch } from '../search/NewSearch.tsx';
import { SearchView } from '../search/SearchView.tsx';
import { SightingDialog } from '../search/Sighting.tsx';
import { Empty } from '../shared/Empty.tsx';
import { call, query } from '../shared/api.ts';
import { useWorkbench } from '../shared/state.ts';
import { TimelineView } from '../timeline/TimelineView.tsx';
import { Sidebar } from './Sidebar.tsx';

export function CaseView({ details }: { details: Case }) {
  const { id: caseId } = details;
  const { screen, picked } = useWorkbench();
  const investigator = useMay('investigate');
  const { data: galleries } = useQuery(query('listGalleries', { caseId }));
  const pickedFor = (role: Role) =>
    galleries?.find((each) => each.id === picked[role]) ?? galleries?.find((each) => each.role === role);
  const id = pickedFor('id');
  const spot = pickedFor('spot');
  const galleryId = spot?.id;
  useEffect(() => {
    // What fails here fails again when it is needed, and is shown then.
    if (investigator && galleryId) call('prepareSearch', { galleryId }).catch(() => {});
  }, [investigator, galleryId]);
  if (!galleries || !id || !spot) return null;

  return (
    <CaseContext value={{ caseId, details, galleries, picked: { id, spot } }}>
      <div className="columns">
        {screen.kind !== 'review' && <Sidebar />}
        <main className="column">
          {screen.kind === 'new' &&
            (investigator ? (
              <NewSearch />
            ) : (
              <Empty title="Choose a search" hint="The searches of this case are on the left." />
            ))}
          {screen.kind === 'review' && <ReviewView key={screen.searchId} searchId={screen.searchId} />}
          {screen.kind === 'search' && (
            <SearchView key={screen.searchId} searchId={screen.searchId} candidate={screen.candidate} />
          )}
          {screen.kind === 'timeline' && <TimelineView key={screen.searchId} searchId={screen.searchId} />}
          {screen.kind === 'batch' && <BatchView key={screen.batchId} batchId={screen.batchId} />}
          {screen.kind === 'people' &&
            (screen.personId ? <PersonView key={screen.personId} personId={screen.personId} /> : <PeopleView />)}
          {screen.kind === 'gallery' && <GalleryView key={screen.galleryId} galleryId={screen.galleryId} />}
          {screen.kind !== 'review' && <ImportBar />}
        </main>
      </div>
      {investigator && <Intake />}
      <ChooseFace />
      <Namesakes />
      <SightingDialog />
      <Receipts />
    </CaseContext>
  );
}
