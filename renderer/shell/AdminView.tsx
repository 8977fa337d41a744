import { Tabs } from '@mantine/core';
import { Accounts } from '../accounts/Accounts.tsx';
import { AuditLog } from '../accounts/AuditLog.tsx';
import { Retention } from '../erasure/Retention.tsx';
import { Validation } from '../models/Validation.tsx';
import { UsageReport } from '../review/UsageReport.tsx';
import { Rules } from './Rules.tsx';

const PARTS = {
  'Retention and erasure': Retention,
  Accounts,
  'Audit log': AuditLog,
  Usage: UsageReport,
  'Rules and backup': Rules,
  Validation,
};

export function AdminView() {
  return (
    <main className="column">
      <Tabs defaultValue="0" keepMounted={false} className="column">
        <Tabs.List>
          {Object.keys(PARTS).map((name, i) => (
            <Tabs.Tab key={name} value={String(i)}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {Object.entries(PARTS).map(([name, Part], i) => (
          <Tabs.Panel key={name} value={String(i)} p="md" className="scroll">
            <Part />
          </Tabs.Panel>
        ))}
      </Tabs>
    </main>
  );
}
