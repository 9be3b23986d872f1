'use client';

import { FixRefusal } from '@/components/agents/five-checks';
import type { Data } from '@/components/bridge';
import { ButtonLink, Notice } from '@/components/ui';

/** Why a call did not succeed, with the way to put it right. */
export function CallProblem({ call }: { call: Data<'getActivity'> }) {
  const { error, outcome, checks, agent, connection, operationId } = call;
  if (!error) return null;
  const refusedBy = checks?.find(({ result }) => result === 'failed')?.check;
  // The caller is told that an unassigned tool does not exist, which would mislead whoever looks into it.
  const unassigned = refusedBy === 'assignment' && operationId !== null;

  const fixChecks = refusedBy && agent?.slug && operationId && (
    <>
      <FixRefusal slug={agent.slug} operationId={operationId} refusedBy={refusedBy} />
      <ButtonLink size="sm" variant="ghost" href={`/agents/${agent.slug}?checks=${operationId}`}>
        See the checks now
      </ButtonLink>
    </>
  );
  const openConnection = outcome === 'failed' && connection?.slug && (
    <ButtonLink size="sm" href={`/connections/${connection.slug}`}>
      Open the connection
    </ButtonLink>
  );
  return (
    <Notice
      tone={outcome === 'refused' ? 'warn' : 'danger'}
      title={unassigned && 'The tool exists, but was not assigned to this caller'}
      action={fixChecks || openConnection}
    >
      {unassigned && 'The caller was told only: '}
      {error.message}
    </Notice>
  );
}
