import { Alert } from '@mantine/core';
import { useState } from 'react';
import { messageOf, restoredLines, restorePlanLines, type RestorePlan } from '../../app/contract/index.ts';
import { Form } from '../shared/Form.tsx';
import { Lines } from '../shared/Lines.tsx';
import { call, queryClient } from '../shared/api.ts';
import { SealedFile, type Sealed } from '../shared/files.tsx';
import { forgetAll, useNotice } from '../shared/state.ts';

/** Picking a backup only reads it. */
export function Restore() {
  const [picked, pick] = useState<{ sealed: Sealed; plan: RestorePlan }>();
  const [refusal, setRefusal] = useState<string>();
  const [outcome, setOutcome] = useState<string[]>();

  async function restore(sealed: Sealed, { madeAt, lost }: RestorePlan): Promise<void> {
    // The picked file is good for one try.
    const restored = await call('restore', { ...sealed, agreed: { madeAt, lost } }).catch(
      (error: unknown) => (setRefusal(messageOf(error)), pick(undefined)),
    );
    if (!restored) return;
    const lines = restoredLines(restored);
    setOutcome(lines);
    if (restored.takesOver) useNotice.setState({ lines });
    forgetAll();
    queryClient.removeQueries({ type: 'inactive' });
    await queryClient.invalidateQueries();
  }

  if (outcome) return <Lines lines={outcome} />;
  if (picked) {
    return (
      <Form action="Restore this backup" color="red.9" onSubmit={() => restore(picked.sealed, picked.plan)}>
        <Lines color="orange" lines={restorePlanLines(picked.plan)} />
      </Form>
    );
  }
  return (
    <SealedFile
      hint="You will see the backup’s date, and what would be lost, before anything changes. A server’s scheduled backup takes its secret key as the passphrase."
      action="Choose the backup…"
      dialog="sealed"
      use={async (sealed) => (setRefusal(undefined), pick({ sealed, plan: await call('planRestore', sealed) }))}
    >
      {refusal && (
        <Alert color="red" p="xs">
          {refusal}
        </Alert>
      )}
    </SealedFile>
  );
}
