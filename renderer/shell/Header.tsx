import { Button, Group, Kbd, Modal, Table, Text, useMantineColorScheme } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { baseName, count, isOverdue, LEAD_ONLY } from '../../app/contract/index.ts';
import { OwnAccount } from '../accounts/OwnAccount.tsx';
import { useMay } from '../accounts/session.ts';
import { Cautions } from '../models/Cautions.tsx';
import { System } from '../models/System.tsx';
import { reembedAll, useModelInUse } from '../models/in-use.ts';
import { query } from '../shared/api.ts';
import { KEYS, keyText, useKey } from '../shared/keys.ts';
import { openCase, useWorkbench } from '../shared/state.ts';
import { DeviceBadge } from './DeviceBadge.tsx';

function KeyList() {
  const body = Object.values(KEYS).map(([key, action]) => [action, <Kbd key={key}>{keyText(key)}</Kbd>]);
  const half = Math.ceil(body.length / 2);
  return (
    <Group grow align="start" gap="xl">
      <Table verticalSpacing={4} data={{ body: body.slice(0, half) }} />
      <Table verticalSpacing={4} data={{ body: body.slice(half) }} />
    </Group>
  );
}

export function Header() {
  const { caseId, area } = useWorkbench();
  const admin = useMay('administer');
  const cases = useQuery(query('listCases', {})).data;
  const overdue = cases?.filter((each) => isOverdue(each) && !each.legalHold).length ?? 0;
  const rosters = useQuery(query('listRosters', {})).data ?? [];
  const model = useModelInUse();

  const name = model?.name;
  useEffect(() => void (name && reembedAll()), [name]);
  const toggle = (to: NonNullable<typeof area>) => (): void =>
    useWorkbench.setState({ area: area === to ? undefined : to });
  const [dialog, setDialog] = useState<'system' | 'keys'>();
  const { toggleColorScheme } = useMantineColorScheme({ keepTransitions: true });
  useKey('cases', () => openCase(undefined));
  useKey('retraining', toggle('retraining'));
  useKey('rosters', toggle('rosters'));
  useKey('system', () => setDialog('system'));
  useKey('help', () => setDialog('keys'));
  useKey('theme', toggleColorScheme);

  return (
    <Group component="header" className="bar" gap="xs" bg="var(--panel)">
      <Text fw={700}>Likeness</Text>
      {caseId !== undefined && (
        <Button
          variant="default"
          size="compact-sm"
          maw={320}
          title="Open another case"
          onClick={() => openCase(undefined)}
        >
          {cases?.find(({ id }) => id === caseId)?.name}
        </Button>
      )}
      <Text size="sm" c="dimmed" flex={1} miw={0} ta="center" truncate title={LEAD_ONLY}>
        {LEAD_ONLY}
      </Text>

      {model && <Cautions model={model} />}
      {model && <DeviceBadge />}
      {model && (admin || rosters.length > 0) && (
        <Button variant="default" size="compact-sm" onClick={toggle('rosters')}>
          {area === 'rosters' ? 'Back to cases' : 'Rosters'}
        </Button>
      )}
      {admin && (
        <Button variant={overdue > 0 ? 'filled' : 'default'} size="compact-sm" onClick={toggle('admin')}>
          {area === 'admin'
            ? 'Back to cases'
            : overdue > 0
              ? `Admin: ${count(overdue, 'case')} past retention`
              : 'Admin'}
        </Button>
      )}
      {admin && model && (
        <Button variant="default" size="compact-sm" onClick={toggle('retraining')}>
          {area === 'retraining' ? 'Back to cases' : 'Retraining'}
        </Button>
      )}
      <Button variant="default" size="compact-sm" onClick={() => setDialog('system')}>
        {model ? `Model ${baseName(model.name)}` : 'System'}
      </Button>
      <Button variant="default" size="compact-sm" onClick={() => setDialog('keys')}>
        Keys
      </Button>
      <OwnAccount />
      <Modal opened={dialog === 'system'} onClose={() => setDialog(undefined)} title="Models and system" size="xl">
        <System />
      </Modal>
      <Modal opened={dialog === 'keys'} onClose={() => setDialog(undefined)} title="Keys" size={980}>
        <KeyList />
      </Modal>
    </Group>
  );
}
