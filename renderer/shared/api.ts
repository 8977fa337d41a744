import { notifications } from '@mantine/notifications';
import { QueryCache, QueryClient, queryOptions } from '@tanstack/react-query';
import {
  CANCELLED,
  codeOf,
  isOutOfReach,
  messageOf,
  NOT_A_MEMBER,
  NOT_FOUND,
  SIGNED_OUT,
  unwrap,
  type Bridge,
  type Input,
  type Method,
  type Results,
} from '../../app/contract/index.ts';
import { unlessUnderWay } from './gestures.ts';

declare global {
  interface Window {
    likeness: Bridge;
  }
}

/** What was asked for has been erased, or is no longer the user's to see. What was shown of it must go too. */
export function isGone(error: unknown): boolean {
  return [NOT_FOUND, NOT_A_MEMBER].includes(codeOf(error));
}

export function showError(error: unknown): void {
  const message = messageOf(error);
  // Whoever cancels a job knows why it has ended.
  if (codeOf(error) === CANCELLED) return;
  // The idle lock is no fault: the window asks for the password instead.
  if (codeOf(error) === SIGNED_OUT) return void queryClient.invalidateQueries({ queryKey: ['whoAmI'] });
  // The window leaves the case, and says why.
  if (codeOf(error) === NOT_A_MEMBER) return void queryClient.invalidateQueries({ queryKey: ['listCases'] });
  notifications.show({
    id: message,
    color: 'red',
    message,
    autoClose: 12_000,
    closeButtonProps: { 'aria-label': 'Close' },
  });
}

/** Says what happened, until it is closed. */
export function tell(message: string): void {
  notifications.show({ id: message, message, autoClose: false, closeButtonProps: { 'aria-label': 'Close' } });
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { meta }) =>
      // A seat says once, above the screen, that it has lost its server.
      meta?.shownInPlace || codeOf(error) === NOT_FOUND || isOutOfReach(error) ? undefined : showError(error),
  }),
  // Queries are local, so they must not pause when the machine is offline, as it usually is.
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
});

export function call<M extends Method>(method: M, input: Input<M>): Promise<Results[M]> {
  return unwrap(window.likeness.call(method, input));
}

/** The answers that no change to the workspace outdates. */
const LASTING: Method[] = ['explainCandidate', 'listFacesBeside', 'modelsStatus', 'diagnose', 'pairsToLabel'];

export function query<M extends Method>(method: M, input: Input<M>) {
  const staleTime = LASTING.includes(method) ? Infinity : 0;
  // Until this has an answer, its failure is the whole screen.
  const meta = method === 'whoAmI' ? { shownInPlace: true } : undefined;
  return queryOptions({ queryKey: [method, input], queryFn: () => call(method, input), staleTime, meta });
}

export function refresh(...except: Method[]): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => ![...LASTING, ...except].some((method) => method === queryKey[0]),
  });
}

/** A call that changes something, after which what is on screen is read again. */
export function act<M extends Method>(method: M, input: Input<M>): Promise<Results[M]> {
  return unlessUnderWay([method, input], () => call(method, input)).finally(refresh);
}
