import { Alert } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ModelsStatus } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { Sheet } from '../shared/Sheet.tsx';
import { query } from '../shared/api.ts';
import { InstallModels } from './InstallModels.tsx';
import { ModelInUse } from './ModelInUse.tsx';

/** The first run, and whatever else leaves nothing to search with. */
export function NoModel({ status }: { status: ModelsStatus }) {
  const [promoted] = useQuery(query('listPromotions', {})).data ?? [];
  const admin = useMay('administer');
  const installing = admin && !status.readOnly;
  return (
    <Sheet title={installing ? 'Get a face model' : 'Likeness cannot start'}>
      {(promoted || !installing) && (
        <Alert color="red">
          {status.problem} {!admin && 'Ask an admin.'}
        </Alert>
      )}
      {promoted && admin && <ModelInUse />}
      {installing && <InstallModels status={status} />}
    </Sheet>
  );
}
