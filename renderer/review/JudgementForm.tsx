import { Button, Kbd, Radio, Stack, Text, Textarea } from '@mantine/core';
import { useEffect, useRef, useState } from 'react';
import { FEATURES, FINDINGS, OUTCOME_TEXTS, OUTCOMES, type Finding, type Opinion } from '../../app/contract/index.ts';
import { act } from '../shared/api.ts';
import { useKey, useKeys } from '../shared/keys.ts';
import { useDrafts, type Draft } from '../shared/state.ts';
import { useAction } from '../shared/use-action.ts';

const FINDING_KEYS: Record<Finding, string> = { similar: 'S', different: 'D', 'not visible': 'V' };

const BLANK: Draft = { features: {}, outcome: null, notes: '' };

interface Props {
  searchId: number;
  faceId: number;
  /** The reviewer's earlier judgement, which this one will supersede. */
  initial?: Opinion | null;
  onSaved?: () => void;
}

export function JudgementForm({ searchId, faceId, initial, onSaved }: Props) {
  const key = `${searchId} ${faceId}`;
  const draft = useDrafts((drafts) => drafts[key]);
  const { features: marks, outcome, notes } = draft ?? initial ?? BLANK;
  // An earlier judgement may mark a feature that the list no longer has. It keeps that mark, and this one starts without.
  const features: Opinion['features'] = Object.fromEntries(
    FEATURES.flatMap((name) => (marks[name] ? [[name, marks[name]]] : [])),
  );
  const change = (part: Partial<Draft>): void => useDrafts.setState({ [key]: { features, outcome, notes, ...part } });
  const saved = Boolean(initial) && !draft;
  const [at, setAt] = useState(0);
  const notesField = useRef<HTMLTextAreaElement>(null);
  const checklist = useRef<HTMLDivElement>(null);
  const leaveNotes = (): void => checklist.current?.focus();
  const save = useAction({
    async mutationFn() {
      if (!outcome) throw new Error('Choose an outcome, with the keys 1 to 4.');
      await act('judge', { searchId, faceId, outcome, features, notes });
      // What was changed meanwhile is still to be saved.
      useDrafts.setState((drafts) => (drafts[key] === draft ? { [key]: undefined } : drafts));
    },
    onSuccess: onSaved,
  });
  useEffect(() => document.querySelector(`[data-feature="${at}"]`)?.scrollIntoView({ block: 'nearest' }), [at]);

  const move = (by: number): void => setAt((now) => Math.max(0, Math.min(FEATURES.length - 1, now + by)));
  function mark(index: number, finding: Finding): void {
    change({ features: { ...features, [FEATURES[index]!]: finding } });
    setAt(Math.min(FEATURES.length - 1, index + 1));
  }
  function clear(index: number): void {
    const { [FEATURES[index]!]: _, ...others } = features;
    change({ features: others });
  }
  useKeys([
    ...FINDINGS.map((finding) => [FINDING_KEYS[finding], () => mark(at, finding)] as const),
    ...OUTCOMES.map((each, i) => [String(i + 1), () => change({ outcome: each })] as const),
  ]);
  useKey('nextFeature', () => move(1));
  useKey('previousFeature', () => move(-1));
  useKey('clearFeature', () => clear(at));
  useKey('notes', () => notesField.current?.focus());
  useKey('save', () => (leaveNotes(), saved || save.mutate()));

  return (
    <Stack
      component="aside"
      aria-label="Judgement"
      gap={6}
      w={330}
      flex="none"
      p="xs"
      style={{ borderLeft: 'var(--line)' }}
    >
      <div ref={checklist} className="scroll" tabIndex={0} style={{ flex: '0 1 auto' }}>
        <table className="checklist">
          <thead>
            <tr>
              <th>
                Feature <Kbd size="xs">J</Kbd> <Kbd size="xs">K</Kbd>
              </th>
              {FINDINGS.map((finding) => (
                <th key={finding}>
                  <div style={{ whiteSpace: 'nowrap' }}>{finding}</div>
                  <Kbd size="xs">{FINDING_KEYS[finding]}</Kbd>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {FEATURES.map((feature, i) => (
              <tr key={feature} data-feature={i} aria-current={i === at}>
                <th scope="row">{feature}</th>
                {FINDINGS.map((finding) => (
                  <td key={finding}>
                    <input
                      type="radio"
                      name={feature}
                      aria-label={`${feature}: ${finding}`}
                      checked={features[feature] === finding}
                      onChange={() => mark(i, finding)}
                      onClick={() => features[feature] === finding && clear(i)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Textarea
        ref={notesField}
        size="xs"
        aria-label="Notes"
        placeholder="Notes (N)"
        onKeyDown={(event) => event.key === 'Escape' && leaveNotes()}
        value={notes}
        onChange={(event) => change({ notes: event.currentTarget.value })}
      />
      <Radio.Group aria-label="Outcome" value={outcome} onChange={(chosen) => change({ outcome: chosen })}>
        <div style={{ display: 'grid', gridTemplateColumns: 'auto auto', gap: 6 }}>
          {OUTCOMES.map((each, i) => (
            <Radio key={each} size="xs" value={each} label={`${i + 1} ${OUTCOME_TEXTS[each]}`} />
          ))}
        </div>
      </Radio.Group>
      {save.error && (
        <Text size="xs" role="alert" fw={600}>
          {save.error.message}
        </Text>
      )}
      <Button size="xs" flex="none" disabled={saved} loading={save.isPending} onClick={() => save.mutate()}>
        {saved ? 'Saved' : `${initial ? 'Supersede' : 'Save'} the judgement (Ctrl+Enter)`}
      </Button>
    </Stack>
  );
}
