import { Alert, Center, Loader } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { CaseList } from '../cases/CaseList.tsx';
import { CaseView } from '../cases/CaseView.tsx';
import { InstallModels } from '../models/InstallModels.tsx';
import { query } from '../shared/api.ts';
import { useWorkbench } from '../shared/state.ts';
import { Header } from './Header.tsx';
import { Sheet } from './Sheet.tsx';

function Content() {
  const { data: models, error } = useQuery(query('modelsStatus', {}));
  const caseId = useWorkbench((state) => state.caseId);
  if (error || (models?.problem && models.readOnly)) {
    return (
      <Sheet title="Likeness cannot start">
        <Alert color="red">{error?.message ?? models?.problem}</Alert>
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
      </Sheet>
    );
  }
  return caseId === undefined ? <CaseList /> : <CaseView key={caseId} caseId={caseId} />;
}

export function App() {
  return (
    <div className="column" style={{ height: '100%' }}>
      <Header />
      <Content />
    </div>
  );
}
