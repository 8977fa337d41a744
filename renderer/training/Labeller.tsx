import { Button, Group, Kbd, Loader, Modal, Text } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { codeOf, CONFLICT, count, type Label, type PairToLabel, type Queue } from '../../app/contract/index.ts';
import { SideBySide } from '../review/SideBySide.tsx';
import { Empty } from '../shared/Empty.tsx';
import { call, query, refresh, showError } from '../shared/api.ts';
import { useAction } from '../shared/use-action.ts';

const ANSWERS: [key: string, text: string, label: Label | null][] = [
  ['S', 'Same person', 'same'],
  ['D', 'Different people', 'different'],
  ['X', 'Cannot tell', null],
];

function Pairs({ pairs, onClose }: { pairs: PairToLabel[]; onClose: () => void }) {
  const [at, setAt] = useState(0);
  const [given, setGiven] = useState(new Map<number, Label | null>());
  /** Those of which the user has been told that somebody else answered otherwise. */
  const disputed = useRef(new Set<PairToLabel>());
  const pair = pairs[at];
  const move = (by: number): void => setAt(Math.max(0, Math.min(pairs.length, at + by)));

  const { mutate: answer } = useAction({
    async mutationFn(label: Label | null) {
      if (!pair) return;
      // A queue has no pair that somebody has settled, so no stored label is this one.
      const seen = disputed.current.has(pair) ? undefined : { label: 'unsettled' };
      await call('labelPair', { idFace: pair.id.id, spotFace: pair.spot.id, label, seen }).catch((error: unknown) => {
        if (codeOf(error) === CONFLICT) disputed.current.add(pair);
        throw error;
      });
      setGiven((before) => new Map(before).set(at, label));
      move(1);
    },
    onError: showError,
  });

  useHotkeys([
    // A key that is held down must not label pairs that nobody has seen.
    ...ANSWERS.map(([key, , label]): [string, (event: KeyboardEvent) => void] => [
      key,
      ({ repeat }) => (repeat ? undefined : answer(label)),
    ]),
    ['ArrowLeft', () => move(-1)],
    ['ArrowRight', () => move(1)],
  ]);

  if (pairs.length === 0)
    return <Text>Nothing waits for a label. The first five candidates of each list that you have seen come here.</Text>;
  return (
    <>
      <Group gap="xs" mb="xs">
        <Text size="sm" flex={1} role="status">
          {pair
            ? `Pair ${at + 1} of ${pairs.length}. ${pair.doubt ?? ''}`
            : `Done: you labelled ${count(given.size, 'pair')}.`}
        </Text>
        <Button
          variant="default"
          size="xs"
          disabled={at === 0}
          onClick={() => move(-1)}
          rightSection={<Kbd size="xs">←</Kbd>}
        >
          Back
        </Button>
        {ANSWERS.map(([key, text, label]) => (
          <Button
            key={key}
            size="xs"
            variant={given.has(at) && given.get(at) === label ? 'filled' : 'default'}
            disabled={!pair}
            rightSection={<Kbd size="xs">{key}</Kbd>}
            onClick={() => answer(label)}
          >
            {text}
          </Button>
        ))}
        <Button
          variant="default"
          size="xs"
          disabled={!pair}
          onClick={() => move(1)}
          rightSection={<Kbd size="xs">→</Kbd>}
        >
          Skip
        </Button>
      </Group>
      {pair ? (
        <SideBySide pair={pair} />
      ) : (
        <Empty
          title="That was the last pair"
          hint="Your labels are saved. Back returns to a pair, to change its label."
        >
          <Button onClick={onClose}>Return to the pairs</Button>
        </Empty>
      )}
    </>
  );
}

/** The queue is read once, so that a labelled pair keeps its place and can be corrected. */
export function Labeller({ queue, onClose }: { queue: Queue; onClose: () => void }) {
  const { data: pairs } = useQuery({ ...query('pairsToLabel', { queue }), gcTime: 0 });
  function close(): void {
    onClose();
    void refresh();
  }
  return (
    <Modal opened fullScreen onClose={close} title="Is this one person?">
      {pairs ? <Pairs pairs={pairs} onClose={close} /> : <Loader aria-label="Finding pairs" />}
    </Modal>
  );
}
