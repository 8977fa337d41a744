import { Button, Group, Progress, Text, type ButtonProps } from '@mantine/core';
import { count, tallyText, type Import } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { useCase } from '../cases/current.ts';
import { useJobsInPlace } from '../jobs/in-place.ts';
import { act } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { useWorkbench } from '../shared/state.ts';
import { offerUndo } from '../shared/undo.tsx';
import { watchedSearch } from './bring.ts';
import { useImports } from './use-imports.ts';

function showReceipts(job: Import | undefined): void {
  useWorkbench.setState({ receiptsOf: job?.id });
}

function cancel({ id }: Import): Promise<void> {
  return act('cancelImport', { importId: id });
}

function canUndo({ state, counts }: Import): boolean {
  return state !== 'running' && Boolean(counts.ok ?? counts.duplicate ?? counts['no-face']);
}

/** Undoes an import, or brings an undone one back. */
export function UndoButton({ job, ...look }: { job: Import } & ButtonProps) {
  const { legalHold } = useCase().details;
  const button = { variant: 'default', flex: 'none', ...look };
  if (job.undone > 0 && job.state !== 'running') {
    return (
      <Button {...button} onClick={() => void bringBack(job)}>
        Bring back
      </Button>
    );
  }
  return (
    canUndo(job) &&
    !legalHold && (
      <Button {...button} onClick={() => void undo(job)}>
        Undo
      </Button>
    )
  );
}

async function bringBack({ id: importId }: Import): Promise<void> {
  await act('retryImport', { importId, watched: watchedSearch() });
}

async function undo(job: Import): Promise<void> {
  await act('undoImport', { importId: job.id });
  offerUndo('Its faces have left the gallery. The files stay in the case.', 'Bring them back', () => bringBack(job));
}

function ImportRow({ job }: { job: Import }) {
  const gallery = useCase().galleries.find(({ id }) => id === job.galleryId);
  const files = count(job.files, 'file');
  const investigator = useMay('investigate');
  const heading = {
    running: `Importing ${job.done.toLocaleString('en')} of ${files}`,
    stopped: `Stopped after ${job.done.toLocaleString('en')} of ${files}`,
    done: job.undone > 0 ? `Undid the import of ${files}` : `Imported ${files}`,
  }[job.state];
  return (
    <Group px="sm" py={6} gap="xs" wrap="nowrap" bg="var(--panel)" style={{ borderTop: 'var(--line)' }}>
      <Text size="xs" truncate flex={1} title={job.problem ?? undefined}>
        <b>{heading}</b> into “{gallery?.name}”. {tallyText(job)} {job.problem ?? job.progress}
      </Text>
      {job.state === 'running' && (
        <Progress w={200} transitionDuration={0} aria-label="Import" value={(100 * job.done) / job.files} />
      )}
      {investigator && job.state === 'running' && (
        <Button variant="default" size="compact-xs" onClick={() => void cancel(job)}>
          Cancel
        </Button>
      )}
      {investigator && job.state === 'stopped' && (
        <Button
          variant="default"
          size="compact-xs"
          onClick={() => void act('runImport', { importId: job.id, watched: watchedSearch() })}
        >
          Resume
        </Button>
      )}
      {investigator && <UndoButton job={job} size="compact-xs" />}
      <Button variant="default" size="compact-xs" onClick={() => showReceipts(job)}>
        Receipts
      </Button>
    </Group>
  );
}

/** The latest import, and every unfinished one. */
export function ImportBar() {
  const imports = useImports();
  useJobsInPlace('import', ({ target }) => imports.some(({ id }) => id === target));
  useKey('receipts', () => showReceipts(imports[0]));
  useKey('undoImport', () => imports[0] && canUndo(imports[0]) && undo(imports[0]));
  useKey('cancel', () => Promise.all(imports.filter(({ state }) => state === 'running').map(cancel)));
  return (
    <section aria-label="Imports" style={{ flex: 'none', maxHeight: 110, overflowY: 'auto' }}>
      {imports
        .filter(({ state }, i) => i === 0 || state !== 'done')
        .map((job) => (
          <ImportRow key={job.id} job={job} />
        ))}
    </section>
  );
}
