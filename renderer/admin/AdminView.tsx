import { Tabs } from '@mantine/core';
import { Accounts } from './Accounts.tsx';
import { AuditLog } from './AuditLog.tsx';
import { Retention } from './Retention.tsx';
import { Rules } from './Rules.tsx';
import { Validation } from './Validation.tsx';

const PARTS = {
  'Retention and erasure': Retention,
  Accounts,
  'Audit log': AuditLog,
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
