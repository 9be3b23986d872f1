'use client';

import { KeyRound } from 'lucide-react';
import { useChange, useLive } from '@/components/bridge';
import { DataTable, EmptyState, ErrorNotice, SkeletonRows } from '@/components/ui';
import { keyColumns } from './key-columns';

/** Your own keys, unless `personId` names someone else. */
export function ApiKeysTable({ personId }: { personId?: string }) {
  const keys = useLive('listApiKeys', { personId, limit: 1000 });
  const revoke = useChange('revokeApiKey', { success: 'Key revoked', inline: true });
  if (!keys.data) return keys.error ? <ErrorNotice error={keys.error} /> : <SkeletonRows rows={2} />;
  return (
    <DataTable
      label="API keys"
      rows={keys.data.items}
      rowKey={(key) => key.id}
      empty={
        <EmptyState icon={<KeyRound />} title="No API keys" manual="people#api-keys">
          A key lets a script or the command line do what its owner can do in the Studio.
        </EmptyState>
      }
      sortParameter="sortKeys"
      columns={keyColumns({
        verb: 'Revoke',
        consequence: 'Whatever uses this key stops working at once.',
        run: (id) => revoke.run({ id }),
      })}
    />
  );
}
