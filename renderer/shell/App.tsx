import { Alert, Center, Group, Loader } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useEffect } from 'react';
import { isOutOfReach } from '../../app/contract/index.ts';
import { SignIn } from '../accounts/SignIn.tsx';
import { useMay, useWatchedSession } from '../accounts/session.ts';
import { useOpenCase } from '../cases/open-case.ts';
import { useResumption } from '../cases/recent.ts';
import { JobBar } from '../jobs/JobBar.tsx';
import { followEngine } from '../jobs/activity.ts';
import { NoModel } from '../models/NoModel.tsx';
import { Sheet } from '../shared/Sheet.tsx';
import { query, queryClient } from '../shared/api.ts';
import { useWhereabouts } from '../shared/place.ts';
import { handTo, useWorkbench } from '../shared/state.ts';
import { RostersView } from '../standing/RostersView.tsx';
import { AdminView } from './AdminView.tsx';
import { CaseList } from './CaseList.tsx';
import { CaseView } from './CaseView.tsx';
import { ChoosePlace, LeavePlace } from './ChoosePlace.tsx';
import { SaveDiagnostics } from './Failure.tsx';
import { Header } from './Header.tsx';
import { LostServer } from './LostServer.tsx';
import { MenuBar, SignedOutMenuBar } from './MenuBar.tsx';

// Its charts are large, and most users never open it.
const RetrainingView = lazy(async () => ({
  default: (await import('../training/RetrainingView.tsx')).RetrainingView,
}));

function Waiting({ error }: { error: Error | null }) {
  return error ? (
    <Sheet title="Likeness cannot start">
      <Alert color="red">{error.message}</Alert>
      <Group>
        <LeavePlace />
        <SaveDiagnostics />
      </Group>
    </Sheet>
  ) : (
    <Center flex={1} h="100%">
      <Loader role="progressbar" aria-label="Starting" />
    </Center>
  );
}

function Content() {
  const { data: models, error } = useQuery(query('modelsStatus', {}));
  const { area } = useWorkbench();
  const admin = useMay('administer');
  const current = useOpenCase();
  const resumed = useResumption();
  if (admin && area === 'admin') return <AdminView />;
  if ((error && !(models && isOutOfReach(error))) || !models || !resumed) return <Waiting error={error} />;
  if (models.problem) return <NoModel status={models} />;
  if (area === 'rosters') return <RostersView />;
  if (admin && area === 'retraining') {
    return (
      <Suspense>
        <RetrainingView />
      </Suspense>
    );
  }
  return current ? <CaseView key={current.id} details={current} /> : <CaseList />;
}

function Workbench() {
  useEffect(followEngine, []);
  const { data: session, error } = useWatchedSession();
  const id = session?.actor?.id;
  const user = useWorkbench((state) => state.user);
  // Nothing that one person was shown may be there for the next.
  useEffect(() => {
    if (id !== undefined) return handTo(id);
    queryClient.removeQueries({
      predicate: ({ queryKey }) => queryKey[0] !== 'whoAmI' && queryKey[0] !== 'whereabouts',
    });
    notifications.clean();
  }, [id]);

  if (!session) return <Waiting error={error} />;
  if (!session.actor)
    return (
      <>
        <SignedOutMenuBar />
        <LostServer />
        <SignIn />
      </>
    );
  return (
    (user === id || user === null) && (
      <div className="column" style={{ height: '100%' }}>
        <MenuBar />
        <Header />
        <LostServer />
        <Content />
        <JobBar />
      </div>
    )
  );
}

export function App() {
  const { data, error } = useWhereabouts();
  if (!data) return <Waiting error={error} />;
  return data.place ? <Workbench /> : <ChoosePlace {...data} />;
}
