import { count, spanResultText, type SpanResult } from '../../app/contract/index.ts';
import { JobProgress } from '../jobs/JobProgress.tsx';
import { useJobsInPlace } from '../jobs/in-place.ts';
import { act, call, showError } from '../shared/api.ts';
import { useKey } from '../shared/keys.ts';
import { useAction } from '../shared/use-action.ts';
import { Control } from './Control.tsx';
import type { Ends } from './Scrubber.tsx';
import type { Transport } from './transport.ts';

/** An end that is not set lies so far from the frame on show. */
const USUAL_SECONDS = 5;

interface Props {
  transport: Transport;
  ends: Ends;
  onEnds: (ends: Ends) => void;
  onSearched: (result: SpanResult) => void;
}

/** Sets the two ends of a span, and searches every frame of it. It shows the job itself, since a dialog may hide the window's foot. */
export function SearchSpan({ transport, ends, onEnds, onSearched }: Props) {
  /** The same key on the same frame takes an end away, and so does another end that crosses it. */
  function setEnd(end: keyof Ends): void {
    const frame = transport.here;
    const moved = { ...ends, [end]: ends[end] === frame ? undefined : frame };
    onEnds((moved.first ?? 0) > (moved.last ?? Infinity) ? { [end]: frame } : moved);
  }
  const { mutate, isPending } = useAction({
    async mutationFn() {
      const here = Math.max(ends.first ?? 0, Math.min(ends.last ?? Infinity, transport.here));
      const from = (seconds: number): number => transport.frameAt(transport.secondsOf(here) + seconds);
      const { first = from(-USUAL_SECONDS), last = from(USUAL_SECONDS) } = ends;
      onEnds({ first, last });
      const result = await act('searchSpan', { ...transport.name, firstFrame: first, lastFrame: last });
      onEnds({});
      onSearched(result);
      return spanResultText(result);
    },
    onError: showError,
  });
  const { caseId } = transport.name;
  const job = useJobsInPlace('span', (each) => isPending && each.here && each.caseId === caseId).at(-1);
  useKey('cancelSpan', () => job && call('cancelJob', { jobId: job.id }));
  const frames = (ends.last ?? Number.NaN) - (ends.first ?? Number.NaN) + 1;
  return (
    <>
      <Control action="spanStart" run={() => setEnd('first')} isPressed={ends.first !== undefined} disabled={isPending}>
        From {ends.first ?? 'here'}
      </Control>
      <Control action="spanEnd" run={() => setEnd('last')} isPressed={ends.last !== undefined} disabled={isPending}>
        To {ends.last ?? 'here'}
      </Control>
      <Control action="searchSpan" run={() => mutate()} loading={isPending}>
        Search {frames ? count(frames, 'frame') : 'every frame'}
      </Control>
      {job && <JobProgress job={job} label="Frames searched" />}
    </>
  );
}
