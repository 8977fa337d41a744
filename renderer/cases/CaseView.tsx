import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Role } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { ChooseFace } from '../galleries/ChooseFace.tsx';
import { GalleryView } from '../galleries/GalleryView.tsx';
import { ImportBar } from '../imports/ImportBar.tsx';
import { Intake } from '../imports/Intake.tsx';
import { Receipts } from '../imports/Receipts.tsx';
import { ReviewView } from '../review/ReviewView.tsx';
import { NewSearch } from '../search/NewSearch.tsx';
import { SearchView } from '../search/SearchView.tsx';
import { query, refresh } from '../shared/api.ts';
import { Empty } from '../shared/Empty.tsx';
import { useWorkbench } from '../shared/state.ts';
import { CaseContext } from './current.ts';
import { Sidebar } from './Sidebar.tsx';

/** How often to look at the imports, which the command line may be running too. */
const POLL_MS = { running: 400, idle: 3000 };

export function CaseView({ caseId }: { caseId: number }) {
  const [{ screen, picked }, investigator] = [useWorkbench(), useMay('investigate')];
  const { data: galleries } = useQuery(query('listGalleries', { caseId }));
  const { data: imports } = useQuery({
    ...query('listImports', { caseId }),
    refetchInterval: ({ state }) => POLL_MS[state.data?.some((job) => job.state === 'running') ? 'running' : 'idle'],
  });
  // An import's end counts too: earlier searches are run against its files after the last of them.
  const filesDone = imports?.reduce((sum, job) => sum + job.done + Number(job.state === 'done'), 0);
  useEffect(() => {
    if (filesDone) void refresh('listImports');
  }, [filesDone]);
  if (!galleries || !imports) return null;

  const pickedFor = (role: Role) =>
    galleries.find(({ id }) => id === picked[role]) ?? galleries.find((each) => each.role === role)!;
  return (
    <CaseContext value={{ caseId, galleries, imports, picked: { id: pickedFor('id'), spot: pickedFor('spot') } }}>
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
          {screen.kind === 'search' && <SearchView key={screen.searchId} searchId={screen.searchId} />}
          {screen.kind === 'gallery' && <GalleryView key={screen.galleryId} galleryId={screen.galleryId} />}
          {screen.kind !== 'review' && <ImportBar />}
        </main>
      </div>
      {investigator && <Intake />}
      <ChooseFace />
      <Receipts />
    </CaseContext>
  );
}
