import { Alert, Center, Loader } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense } from 'react';
import { CaseList } from '../cases/CaseList.tsx';
import { CaseView } from '../cases/CaseView.tsx';
import { InstallModels } from '../models/InstallModels.tsx';
import { ModelInUse } from '../retraining/ModelInUse.tsx';
import { query } from '../shared/api.ts';
import { useWorkbench } from '../shared/state.ts';
import { Header } from './Header.tsx';
import { Sheet } from './Sheet.tsx';

// Its charts are large, and most users never open it.
const RetrainingView = lazy(async () => ({
  default: (await import('../retraining/RetrainingView.tsx')).RetrainingView,
}));

function Content() {
  const { data: models, error } = useQuery(query('modelsStatus', {}));
  const { caseId, retraining } = useWorkbench();
  if (error || (models?.problem && models.readOnly)) {
    return (
      <Sheet title="Likeness cannot start">
        <Alert color="red">{error?.message ?? models?.problem}</Alert>
        {models?.problem && <PromotedGone problem={models.problem} />}
      </Sheet>
    );
  }
  if (!models) {
    return (
      <Center flex={1}>
        <Loader aria-label="Starting" />
      </Center>
    );
  }
  if (models.problem) {
    return (
      <Sheet title="Get a face model">
        <InstallModels status={models} />
        <PromotedGone problem={models.problem} />
      </Sheet>
    );
  }
  if (retraining)
    return (
      <Suspense>
        <RetrainingView />
      </Suspense>
    );
  return caseId === undefined ? <CaseList /> : <CaseView key={caseId} caseId={caseId} />;
}

/** A promoted model that can no longer be loaded must not lock its workspace. */
function PromotedGone({ problem }: { problem: string }) {
  const [promoted] = useQuery(query('listPromotions', {})).data ?? [];
  return (
    promoted && (
      <Alert color="orange" title={`This workspace uses ${promoted.model}`}>
        {problem}
        <ModelInUse />
      </Alert>
    )
  );
}

export function App() {
  return (
    <div className="column" style={{ height: '100%' }}>
      <Header />
      <Content />
    </div>
  );
}
