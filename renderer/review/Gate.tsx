import { Button, Group } from '@mantine/core';
import type { OpenSearch } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { act } from '../shared/api.ts';
import { Empty } from '../shared/Empty.tsx';
import { startReview } from './ReviewView.tsx';

const WORDS = {
  package: [
    'Faces sent for a second review',
    'They came with no scores or judgements. An analyst judges each, and sends the review back.',
  ],
  withheld: [
    'A blind review waits for you',
    'The ranked list and all judgements are withheld until you have given it. If you look at the list instead, somebody else must review.',
  ],
  unseen: [
    'Review before you see the ranks',
    'A rank or a score sways a judgement. Once you have seen the list, you cannot give a second opinion on this search.',
  ],
} as const;

/** Stands before a list that the analyst had better not see yet. */
export function Gate({ search: { id: searchId, sight, package: sent } }: { search: OpenSearch }) {
  const [title, hint] = WORDS[sent ? 'package' : sight === 'withheld' ? 'withheld' : 'unseen'];
  const analyst = useMay('judge');
  return (
    <Empty title={title} hint={hint}>
      <Group>
        <Button disabled={!analyst} onClick={() => void startReview(searchId)}>
          Review
        </Button>
        {!sent && (
          <Button variant="default" onClick={() => void act('revealList', { searchId })}>
            Show the ranked list
          </Button>
        )}
      </Group>
    </Empty>
  );
}
