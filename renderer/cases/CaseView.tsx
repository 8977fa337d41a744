import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Role } from '../../app/contract/index.ts';
import { ChooseFace } from '../galleries/ChooseFace.tsx';
import { GalleryView } from '../galleries/GalleryView.tsx';
import { ImportBar } from '../imports/ImportBar.tsx';
import { Intake } from '../imports/Intake.tsx';
import { Receipts } from '../imports/Receipts.tsx';
import { NewSearch } from '../search/NewSearch.tsx';
import { SearchView } from '../search/SearchView.tsx';
import { query, refresh } from '../shared/api.ts';
import { useWorkbench } from '../shared/state.ts';
import { CaseContext } from './current.ts';
import { Sidebar } from './Sidebar.tsx';

/** How often to look at the imports, which the command line may be running too. */
const POLL_MS = { running: 400, idle: 3000 };

export function CaseView({ caseId }: { caseId: number }) {
  const { screen, picked } = useWorkbench();
  const { data: galleries } = useQuery(query('listGalleries', { caseId }));
  const { data: imports } = useQuery({
    ...query('listImports', { caseId }),
    refetchInterval: ({ state }) => POLL_MS[state.data?.some((job) => job.state === 'running') ? 'running' : 'idle'],
  });
  const filesDone = imports?.reduce((sum, job) => sum + job.done, 0);
  useEffect(() => {
    if (filesDone) void refresh('listImports');
  }, [filesDone]);
  if (!galleries || !imports) return null;

  const pickedFor = (role: Role) =>
    galleries.find(({ id }) => id === picked[role]) ?? galleries.find((each) => each.role === role)!;
  return (
    <CaseContext value={{ caseId, galleries, imports, picked: { id: pickedFor('id'), spot: pickedFor('spot') } }}>
      <div className="columns">
        <Sidebar />
        <main className="column">
          {screen.kind === 'new' && <NewSearch />}
          {screen.kind === 'search' && <SearchView key={screen.searchId} searchId={screen.searchId} />}
          {screen.kind === 'gallery' && <GalleryView key={screen.galleryId} galleryId={screen.galleryId} />}
          <ImportBar />
        </main>
      </div>
      <Intake />
      <ChooseFace />
      <Receipts />
    </CaseContext>
  );
}
