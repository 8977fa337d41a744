import { Alert, Center, Group, Loader } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, useEffect } from 'react';
import { SignIn } from '../accounts/SignIn.tsx';
import { useMay, useWatchedSession } from '../accounts/session.ts';
import { useOpenCase } from '../cases/open-case.ts';
import { useResumption } from '../cases/recent.ts';
import { JobBar } from '../jobs/JobBar.tsx';
import { NoModel } from '../models/NoModel.tsx';
import { Sheet } from '../shared/Sheet.tsx';
import { query, queryClient } from '../shared/api.ts';
import { handTo, useWorkbench } from '../shared/state.ts';
import { AdminView } from './AdminView.tsx';
import { CaseList } from './CaseList.tsx';
import { CaseView } from './CaseView.tsx';
import { SaveDiagnostics } from './Failure.tsx';
import { Header } from './Header.tsx';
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
  if (error || !models || !resumed) return <Waiting error={error} />;
  if (models.problem) return <NoModel status={models} />;
  if (admin && area === 'retraining') {
    return (
      <Suspense>
        <RetrainingView />
      </Suspense>
    );
  }
  return current ? <CaseView key={current.id} details={current} /> : <CaseList />;
}

export function App() {
  const { data: session, error } = useWatchedSession();
  const id = session?.actor?.id;
  const user = useWorkbench((state) => state.user);
  // Nothing that one person was shown may be there for the next.
  useEffect(() => {
    if (id !== undefined) return handTo(id);
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'whoAmI' });
    notifications.clean();
  }, [id]);

  if (!session) return <Waiting error={error} />;
  if (!session.actor)
    return (
      <>
        <SignedOutMenuBar />
        <SignIn />
      </>
    );
  return (
    (user === id || user === null) && (
      <div className="column" style={{ height: '100%' }}>
        <MenuBar />
        <Header />
        <Content />
        <JobBar />
      </div>
    )
  );
}
