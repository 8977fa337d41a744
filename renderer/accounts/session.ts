import { useThrottledCallback, useWindowEvent } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { may, type Permission, type Results } from '../../app/contract/index.ts';
import { call, query } from '../shared/api.ts';

const AWAKE_EVERY_MS = 20_000;

export function useSession(): Results['whoAmI'] | undefined {
  return useQuery(query('whoAmI', {})).data;
}

/** Hides what the services would refuse. They do the refusing. */
export function useMay(permission: Permission): boolean {
  const actor = useSession()?.actor;
  return Boolean(actor && may(actor, permission));
}

/** Holds the idle lock off while somebody uses the keys or the mouse. */
export function useWatchedSession() {
  const session = useQuery(query('whoAmI', {}));
  const signedIn = typeof session.data?.actor?.id === 'number';
  const stayAwake = useThrottledCallback(
    () => void (signedIn && call('stayAwake', {}).catch(() => session.refetch())),
    AWAKE_EVERY_MS,
  );
  useWindowEvent('keydown', stayAwake);
  useWindowEvent('pointerdown', stayAwake);
  useWindowEvent('wheel', stayAwake);
  return session;
}
