import { Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { count, type OpenSearch } from '../../app/contract/index.ts';
import { useMay } from '../accounts/session.ts';
import { Empty } from '../shared/Empty.tsx';
import { act, query } from '../shared/api.ts';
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
export function Gate({ search: { id: searchId, visibility, package: sent } }: { search: OpenSearch }) {
  const [title, hint] = WORDS[sent ? 'package' : visibility === 'withheld' ? 'withheld' : 'unseen'];
  const analyst = useMay('judge');
  const { items = [] } = useQuery({ ...query('getReview', { searchId }), enabled: analyst, gcTime: 0 }).data ?? {};
  // A blind review that has come since is not the one that was dealt.
  const judged = visibility === 'withheld' ? 0 : items.filter(({ judgement }) => judgement).length;
  return (
    <Empty title={judged > 0 ? `You have judged ${judged} of ${count(items.length, 'face')}` : title} hint={hint}>
      <Group>
        <Button disabled={!analyst} onClick={() => void startReview(searchId)}>
          {judged === items.length && judged > 0 && !sent ? 'Review more' : 'Review'}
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
