import { Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { deviceName } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';

const ASK_EVERY_MS = 5000;

/** What runs the networks now. "Models and system" says why. */
export function DeviceBadge() {
  const { data: device } = useQuery({ ...query('deviceAtWork', {}), refetchInterval: ASK_EVERY_MS });
  if (!device) return null;
  return (
    <Badge variant="default" tt="none" flex="none" title={device.note ?? undefined}>
      {device.failed ? 'GPU failed: on CPU' : `On ${deviceName(device)}`}
    </Badge>
  );
}
