import { Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { deviceName } from '../../app/contract/index.ts';
import { query } from '../shared/api.ts';

/** What runs the networks now. "Models and system" says why. */
export function DeviceBadge() {
  const { data: device } = useQuery(query('deviceAtWork', {}));
  if (!device) return null;
  return (
    <Badge variant="default" tt="none" flex="none" title={device.note ?? undefined}>
      {device.failed ? 'GPU failed: on CPU' : `On ${deviceName(device)}`}
    </Badge>
  );
}
