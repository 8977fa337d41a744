import type { Account, AccountRole, Policy } from '../../domain/accounts/access.ts';
import type { Database } from '../shared/database.ts';

export interface Credentials {
  password: string;
  failures: number;
  nextTryAt: number;
}

interface Row {
  id: number;
  name: string;
  roles: string;
  disabled: number;
}

const SELECT = 'SELECT id, name, roles, disabled FROM accounts';

function toAccount(row: Row): Account {
  return { ...row, roles: JSON.parse(row.roles), disabled: row.disabled === 1 };
}

export const accountRepository = (db: Database) => ({
  any: () => db.get('SELECT 1 FROM accounts') !== undefined,

  list: () => db.all<Row>(`${SELECT} ORDER BY id`).map(toAccount),

  add: (name: string, roles: readonly AccountRole[], password: string) =>
    db.run('INSERT INTO accounts (name, roles, password) VALUES (?, ?, ?)', name, JSON.stringify(roles), password),

  /** Disabling ends its sessions for good, so that enabling it again unlocks no window. */
  update({ id, roles, disabled }: Account): void {
    if (disabled) db.run('DELETE FROM sessions WHERE account_id = ?', id);
    db.run('UPDATE accounts SET roles = ?, disabled = ? WHERE id = ?', JSON.stringify(roles), Number(disabled), id);
  },

  credentials: (id: number) =>
    db.get<Credentials>('SELECT password, failures, next_try_at AS nextTryAt FROM accounts WHERE id = ?', id)!,

  setFailures(id: number, failures: number, nextTryAt: number): void {
    db.run('UPDATE accounts SET failures = ?, next_try_at = ? WHERE id = ?', failures, nextTryAt, id);
  },

  /** Signs the account out everywhere but where `keep` is the token. */
  setPassword(id: number, password: string, keep = ''): void {
    db.run('UPDATE accounts SET password = ?, failures = 0, next_try_at = 0 WHERE id = ?', password, id);
    db.run('DELETE FROM sessions WHERE account_id = ? AND token != ?', id, keep);
  },

  ofSession: (token: string, now: number) =>
    db
      .all<Row>(
        `${SELECT} JOIN sessions ON account_id = id WHERE token = ? AND expires_at > ? AND NOT disabled`,
        token,
        now,
      )
      .map(toAccount)[0],

  putSession(token: string, id: number, expiresAt: number): void {
    db.run('INSERT OR REPLACE INTO sessions VALUES (?, ?, ?)', token, id, expiresAt);
  },

  /** Also forgets those that ran out before a time. */
  endSession(token: string, before: number): void {
    db.run('DELETE FROM sessions WHERE token = ? OR expires_at <= ?', token, before);
  },

  members: (caseId: number) =>
    db.all<Row>(`${SELECT} JOIN members ON account_id = id WHERE case_id = ? ORDER BY name`, caseId).map(toAccount),

  isMember: (caseId: number, id: number) =>
    db.get('SELECT 1 FROM members WHERE case_id = ? AND account_id = ?', caseId, id) !== undefined,

  setMember(caseId: number, id: number, member: boolean): void {
    db.run(
      member
        ? 'INSERT OR IGNORE INTO members VALUES (?, ?)'
        : 'DELETE FROM members WHERE case_id = ? AND account_id = ?',
      caseId,
      id,
    );
  },

  policy(): Policy {
    const { details, authorisation, idleMinutes } = db.get<Record<'details' | 'authorisation' | 'idleMinutes', number>>(
      'SELECT require_details AS details, require_authorisation AS authorisation, idle_minutes AS idleMinutes FROM policy',
    )!;
    return { requireDetails: details === 1, requireAuthorisation: authorisation === 1, idleMinutes };
  },

  setPolicy({ requireDetails, requireAuthorisation, idleMinutes }: Policy): void {
    db.run('UPDATE policy SET require_details = ?, require_authorisation = ?, idle_minutes = ?', [
      Number(requireDetails),
      Number(requireAuthorisation),
      idleMinutes,
    ]);
  },
});
