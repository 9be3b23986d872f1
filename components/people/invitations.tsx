'use client';

import { useChange, type Item } from '@/components/bridge';
import { Button, Card, DataTable, RelativeTime } from '@/components/ui';
import { ROLE_WORDS } from './role-words';

export function Invitations({ invitations }: { invitations: Item<'listInvitations'>[] }) {
  const revoke = useChange('revokeInvitation', { success: 'Invitation revoked' });
  return (
    <Card flush title="Open invitations" description="To replace a lost link, invite the same address again.">
      <DataTable
        label="Open invitations"
        sortParameter="sortInvitations"
        rows={invitations}
        rowKey={(row) => row.id}
        columns={[
          {
            header: 'Email',
            sortBy: (row) => row.email,
            cell: (row) => row.email,
            className: 'font-medium wrap-anywhere',
          },
          {
            header: 'Role',
            sortBy: (row) => row.role,
            cell: (row) => row.role && ROLE_WORDS[row.role].label,
          },
          {
            header: 'Expires',
            sortBy: (row) => row.expiresAt,
            cell: (row) => <RelativeTime at={row.expiresAt} />,
            secondary: true,
            className: 'text-muted',
          },
          {
            header: 'Actions',
            hideHeader: true,
            align: 'right',
            cell: ({ id }) => (
              <Button size="sm" loading={revoke.input?.id === id} onClick={() => revoke.start({ id })}>
                Revoke
              </Button>
            ),
          },
        ]}
      />
    </Card>
  );
}
