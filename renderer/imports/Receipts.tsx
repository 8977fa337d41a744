import { Badge, Button, Group, Modal, NativeSelect, SegmentedControl, Text } from '@mantine/core';
import { useState } from 'react';
import {
  count,
  fullName,
  importText,
  RECEIPT_STATUSES,
  stampText,
  statusText,
  type Import,
  type ReceiptStatus,
  type Size,
} from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { useCase } from '../cases/current.ts';
import { VideoPlayer } from '../player/Player.tsx';
import { Marker } from '../shared/Marker.tsx';
import { ModalButton } from '../shared/ModalButton.tsx';
import { PagedList } from '../shared/PagedList.tsx';
import { act, query } from '../shared/api.ts';
import { useWorkbench } from '../shared/state.ts';
import { EditProvenance } from './Details.tsx';
import { UndoButton } from './ImportBar.tsx';
import { watchedSearch } from './bring.ts';
import { useImports } from './use-imports.ts';

const COLOURS: Record<string, string> = {
  ok: 'blue',
  duplicate: 'gray',
  'no-face': 'orange',
  unreadable: 'red',
  refused: 'red',
};

function MarkFace({ galleryId, still }: { galleryId: number; still: { detectionId: number; image: Size } }) {
  return (
    <ModalButton label="Mark a face" size="compact-xs" flex="none" width="full">
      {(close) => (
        <Marker
          still={still}
          onSubmit={(landmarks) =>
            act('markInGallery', { galleryId, detectionId: still.detectionId, landmarks }).then(close)
          }
        />
      )}
    </ModalButton>
  );
}

function Origin({ job }: { job: Import }) {
  const failed = (job.counts.unreadable ?? 0) + (job.counts.refused ?? 0) - job.undone;
  const investigator = useMay('investigate');
  async function retry(): Promise<void> {
    if ((await act('retryImport', { importId: job.id, watched: watchedSearch() })) > 0) return;
    throw new Error('None of these can be read again from here. Mend the source, and add it again.');
  }
  return (
    <Group mt="xs" gap="xs" wrap="nowrap">
      <Text size="sm" flex={1} truncate>
        {importText(job) || 'No exhibit, camera or clock offset is set.'}
      </Text>
      {investigator && <EditProvenance job={job} />}
      {investigator && <UndoButton job={job} size="xs" />}
      {investigator && failed > 0 && job.undone === 0 && (
        <Button variant="default" size="xs" flex="none" disabled={job.state === 'running'} onClick={() => void retry()}>
          Retry {count(failed, 'file')}
        </Button>
      )}
    </Group>
  );
}

function refusedText({ counts, undone }: Import): string {
  if (undone === 0) return 'refused';
  return undone === counts.refused ? 'taken back' : 'refused or taken back';
}

function ReceiptList({ job }: { job: Import }) {
  const [chosen, setFilter] = useState<ReceiptStatus | 'all'>('all');
  // A retry can leave no receipt of the chosen kind.
  const filter = chosen === 'all' || job.counts[chosen] ? chosen : 'all';
  const status = filter === 'all' ? undefined : filter;
  const filters = RECEIPT_STATUSES.filter((each) => job.counts[each]).map((value) => ({
    value,
    label: `${job.counts[value]} ${value === 'refused' ? refusedText(job) : value}`,
  }));
  return (
    <div className="column" style={{ height: '60vh' }}>
      <SegmentedControl
        my="xs"
        size="xs"
        value={filter}
        onChange={setFilter}
        data={[{ value: 'all', label: `All ${job.files}` }, ...filters]}
      />
      <PagedList
        role="list"
        aria-label="Receipts"
        count={status ? (job.counts[status] ?? 0) : job.files}
        rowHeight={62}
        page={(page) => query('listReceipts', { importId: job.id, status, ...page })}
      >
        {(receipt) => (
          <Group role="listitem" wrap="nowrap" gap="xs" align="start">
            <Badge w={96} flex="none" tt="none" variant="light" color={COLOURS[statusText(receipt)] ?? 'gray'}>
              {statusText(receipt)}
            </Badge>
            <div className="column" title={`${fullName(receipt)}\n${receipt.reason ?? ''}`}>
              <Text size="sm" truncate="start">
                <bdi>{fullName(receipt)}</bdi>
              </Text>
              <Text size="xs" c="dimmed" lineClamp={2}>
                {receipt.faces > 0 && `${count(receipt.faces, 'face')}. `}
                {receipt.reason ?? (!receipt.status && 'Not looked at yet.')}
              </Text>
            </div>
            {receipt.detectionId && receipt.image && receipt.status && receipt.status !== 'refused' && (
              <MarkFace galleryId={job.galleryId} still={{ detectionId: receipt.detectionId, image: receipt.image }} />
            )}
            {receipt.detectionId &&
              !receipt.image &&
              receipt.status !== 'refused' &&
              receipt.status !== 'unreadable' && (
                <ModalButton label="Play" title={fullName(receipt)} size="compact-xs" flex="none" width="full">
                  <VideoPlayer detectionId={receipt.detectionId} />
                </ModalButton>
              )}
          </Group>
        )}
      </PagedList>
    </div>
  );
}

export function Receipts() {
  const { galleries } = useCase();
  const imports = useImports();
  const importId = useWorkbench((state) => state.receiptsOf);
  const job = imports.find(({ id }) => id === importId);
  const choices = imports.map(({ id, createdAt, files, galleryId }) => ({
    value: String(id),
    label: `${stampText(createdAt)}: ${count(files, 'file')} into ${galleries.find((each) => each.id === galleryId)?.name}`,
  }));
  return (
    <Modal
      opened={job !== undefined}
      onClose={() => useWorkbench.setState({ receiptsOf: undefined })}
      title="Receipts"
      size={980}
    >
      <NativeSelect
        aria-label="Import"
        data={choices}
        value={importId}
        onChange={(event) => useWorkbench.setState({ receiptsOf: Number(event.currentTarget.value) })}
      />
      {job && <Origin job={job} />}
      {job && <ReceiptList key={job.id} job={job} />}
    </Modal>
  );
}
