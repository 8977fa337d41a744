import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import {
  isOfRoster,
  OTHER_ROLE,
  sameName,
  type Candidate,
  type Filter,
  type OpenSearch,
} from '../../app/contract/index.ts';
import { useMay, useSession } from '../accounts/session.ts';
import { useCase } from '../cases/current.ts';
import { DropZone, EmptyGallery } from '../imports/DropZone.tsx';
import { Gate } from '../review/Gate.tsx';
import { Empty } from '../shared/Empty.tsx';
import { isGone, query } from '../shared/api.ts';
import { pickGallery } from '../shared/state.ts';
import { CandidateList } from './CandidateList.tsx';
import { CandidateView } from './CandidateView.tsx';
import { Filters } from './Filters.tsx';
import { Outcome } from './Outcome.tsx';
import { Probe } from './Probe.tsx';
import { Unlisted } from './Unlisted.tsx';
import { startSearch } from './start.ts';
import { useCursor } from './use-cursor.ts';
import { useSearch } from './use-search.ts';

/** A filter that lets fewer through looks further down by itself. */
const FULL_ENOUGH = 20;

function RankedList({ search, opensOn }: { search: OpenSearch; opensOn?: Candidate }) {
  const { galleries, picked } = useCase();
  const { filling, catchUp } = useSearch(search);
  const [chosen, setFilter] = useState<Filter>({});
  // A filter must find a face even where its group's best one does not pass.
  const filtering = Object.values(chosen).some((value) => value !== undefined && value !== false);
  const filter = filtering ? chosen : { grouped: true };
  const cursor = useCursor(search.id, filter, opensOn);
  const ofRoster = isOfRoster(search);
  const gallery = ofRoster ? picked.spot : galleries.find(({ id }) => id === search.galleryId);
  useEffect(() => gallery && pickGallery(gallery), [gallery]);
  if (!gallery) return null;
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
      <DropZone gallery={picked[search.onFootage ? 'spot' : OTHER_ROLE[search.role]]} className="side">
        <Probe search={search} gallery={gallery} />
      </DropZone>
      <DropZone gallery={gallery} className="column" onDrop={onDrop}>
        {gallery.faces === 0 && !filling && !ofRoster ? (
          <EmptyGallery gallery={gallery} />
        ) : (
          <>
            <Outcome search={search} filling={filling} onCatchUp={catchUp} />
            <Filters
              filter={chosen}
              onChange={setFilter}
              hidden={filtering ? search.faces - search.unlisted - cursor.length : 0}
            />
            <CandidateList search={search} filter={filter} cursor={cursor} />
            <Unlisted search={search} short={filtering && !chosen.standingOut && cursor.length < FULL_ENOUGH} />
          </>
        )}
      </DropZone>
    </div>
  );
}

export function SearchView({ searchId, candidate }: { searchId: number; candidate?: Candidate }) {
  const { data: search, error } = useQuery(query('getSearch', { searchId }));
  const analyst = useMay('judge');
  const name = useSession()?.actor?.name ?? '';
  if (isGone(error))
    return <Empty title="This search is gone" hint="An admin has erased it, or restored a backup from before it." />;
  if (!search) return null;
  const gated =
    search.package !== null ||
    search.visibility === 'withheld' ||
    (search.visibility === 'unseen' && analyst && !sameName(search.createdBy, name));
  return gated ? <Gate search={search} /> : <RankedList search={search} opensOn={candidate} />;
}
